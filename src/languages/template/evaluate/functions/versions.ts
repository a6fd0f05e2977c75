// Semantic versions. Sprig reads them more loosely than npm does, and its constraints differ a little.
import type { SemVer } from 'semver';
import parse from 'semver/functions/parse.js';
import satisfies from 'semver/functions/satisfies.js';
import { spend } from '../../../../core/budget.ts';
import { quote } from '../../../../core/wording.ts';
import { unsupported } from '../../../run-errors.ts';
import type { Family } from '../call.ts';
import { fail } from '../errors.ts';
import { Named } from '../value.ts';

const VERSION = /^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(-[\dA-Za-z.-]+)?(\+[\dA-Za-z.-]+)?$/;
const TERM = /^(!=|[<>]=?|=[<>]?|~>?|\^)?v?(\d+(?:\.\d+){0,2}(-[\dA-Za-z.-]+)?|(?:\d+\.){0,2}[xX*])$/;
const SPELLINGS: Partial<Record<string, string>> = { '=>': '>=', '=<': '<=', '!=': '=' };

export class Version extends Named {
  readonly type = '*semver.Version';
  readonly kind = 'ptr';
  readonly parts: SemVer;

  constructor(readonly original: string) {
    super();
    const [, major, minor = 0, patch = 0, prerelease = '', build = ''] = VERSION.exec(original) ?? [];
    if (major === undefined) fail(`${quote(original)} is no semantic version`);
    const parts = parse([major, minor, patch].map(Number).join('.') + prerelease + build);
    this.parts = parts ?? unsupported(`the version ${quote(original)}`);
  }

  toString(): string {
    return this.parts.raw;
  }
}

export const VERSIONS: Family = {
  semver: (text: string) => new Version(text),
  semverCompare: (constraint: string, text: string) => {
    spend(constraint.length * 50);
    const alternatives = constraint.split('||').map(termsOf);
    const { parts } = new Version(text);
    return alternatives.some((terms) => meets(parts, terms));
  },
};

interface Term {
  /** As npm writes it. */
  readonly range: string;
  readonly isNegated: boolean;
  readonly hasPrerelease: boolean;
}

function termsOf(alternative: string): Term[] {
  return alternative
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/(?<=[=<>~^]) /g, '')
    .replace(/(?<!\S)(\S+) - (\S+)/g, '>=$1 <=$2')
    .split(/ ?, ?| /)
    .map((word) => readTerm(word) ?? unsupported(`the version constraint ${quote(word)}`));
}

/** Gives nothing where npm would read the term otherwise. */
function readTerm(word: string): Term | undefined {
  const [, operator = '', version, prerelease] = TERM.exec(word) ?? [];
  if (version === undefined || /(?<!\d)0\d/.test(version) || (operator && !/^\d/.test(version)))
    return undefined;
  if (prerelease && !['>=', '<', '^'].includes(operator)) return undefined;
  const range = (SPELLINGS[operator] ?? operator) + (prerelease ? new Version(version).toString() : version);
  return { range, isNegated: operator === '!=', hasPrerelease: prerelease !== undefined };
}

/** A prerelease meets only constraints that mention one. */
function meets(version: SemVer, terms: Term[]): boolean {
  const includePrerelease = version.prerelease.length > 0;
  if (includePrerelease && !terms.every(({ hasPrerelease }) => hasPrerelease)) {
    const isSettled =
      terms.some(({ isNegated }) => !isNegated) && !terms.some(({ hasPrerelease }) => hasPrerelease);
    return isSettled ? false : unsupported('a prerelease under such a constraint');
  }
  return terms.every(
    ({ range, isNegated }) => satisfies(version, range, { includePrerelease }) !== isNegated,
  );
}
