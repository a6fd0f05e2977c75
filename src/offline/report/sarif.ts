// The report for code scanning: SARIF 2.1.0.
import { createHash } from 'node:crypto';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Rule } from '../../core/finding.ts';
import { STANDARD_INPUT } from '../input/files.ts';
import type { FileRewrite, Range } from '../input/source.ts';
import type { ReportedFinding } from '../outcome.ts';
import { type Format, jsonItem, jsonText, nameOf, sentenceOf, type Summary } from './format.ts';

const SCHEMA = 'https://json.schemastore.org/sarif-2.1.0.json';

/** GitHub refuses a whole run that has more. */
export const MAX_RESULTS = 25_000;

export function sarifFormat(version: string, rules: Iterable<Rule>): Format {
  const tool = { driver: { name: 'stagedoor', version, rules: Array.from(rules, descriptorOf) } };
  let results = 0;
  return {
    opening: `{"$schema":"${SCHEMA}","version":"2.1.0","runs":[{"tool":${jsonText(tool)},"columnKind":"utf16CodeUnits","results":[`,
    finding: (reported, isFirst) => (++results > MAX_RESULTS ? '' : jsonItem(resultOf(reported), isFirst)),
    closing: (summary) =>
      `\n],"invocations":[${jsonText(invocationOf(summary, Math.max(results - MAX_RESULTS, 0)))}]}]}\n`,
  };
}

function descriptorOf({ id, severity, summary, explanation }: Rule): object {
  return {
    id,
    shortDescription: messageOf(summary),
    // GitHub takes no more.
    fullDescription: { text: messageOf(explanation).text.slice(0, 1024) },
    help: messageOf(`${explanation} For an example, run "stagedoor rules ${id}".`),
    defaultConfiguration: { level: severity === 'deny' ? 'error' : 'warning' },
  };
}

function resultOf(reported: ReportedFinding): object {
  const { level, finding, object, location } = reported;
  const file = location?.file === STANDARD_INPUT ? undefined : location?.file;
  const text = sentenceOf(reported);
  const artifactLocation = { uri: file === undefined ? standInUri(reported) : uriOf(file) };
  const physicalLocation = { artifactLocation, region: regionOf(visible(location)) };
  const fix = location?.fix?.();
  const name = object && nameOf(object);
  // GitHub tells one alert from another by the text of its line, which it can read only from a file.
  const hash = (): string => createHash('sha256').update(`${finding.rule.id} ${name} ${text}`).digest('hex');
  return {
    ruleId: finding.rule.id,
    level,
    message: messageOf(text),
    locations: [
      { physicalLocation, logicalLocations: name && [{ fullyQualifiedName: name, kind: 'resource' }] },
    ],
    partialFingerprints: file === undefined ? { primaryLocationLineHash: hash() } : undefined,
    fixes: fix && [{ artifactChanges: [{ artifactLocation, replacements: replacementsOf(fix) }] }],
  };
}

/** SARIF reads `{0}` as a placeholder and `[a](b)` as a link. Brackets that make no link are left readable. */
function messageOf(plain: string): { text: string } {
  const text = plain.replace(/[{}]/g, '$&$&');
  return { text: text.includes('](') ? text.replace(/[\\[\]]/g, '\\$&') : text };
}

function replacementsOf({ replacements }: FileRewrite): object[] {
  return replacements.map(({ range, text }) => ({
    deletedRegion: regionOf(range),
    insertedContent: { text },
  }));
}

function regionOf({ line, column, endLine, endColumn }: Range): object {
  return { startLine: line, startColumn: column, endLine, endColumn };
}

/** At least one character, since a viewer cannot mark none. */
function visible(range: Range = { line: 1, column: 1, endLine: 1, endColumn: 1 }): Range {
  return range.endLine > range.line
    ? range
    : { ...range, endColumn: Math.max(range.endColumn, range.column + 1) };
}

/** GitHub refuses a result that names no file, but the file need not exist. */
function standInUri({ object, location }: ReportedFinding): string {
  if (location) return 'stdin';
  return ['cluster', object?.kind, object?.namespace, object?.name]
    .flatMap((step) => (step ? encodeURIComponent(step) : []))
    .join('/');
}

/** Relative where it can be, since code scanning matches it with the files of a repository. */
function uriOf(file: string): string {
  const steps = path.relative('.', file).split(path.sep);
  const isOutside = steps[0] === '..' || path.isAbsolute(steps.join(path.sep));
  return isOutside ? pathToFileURL(file).href : steps.map(encodeURIComponent).join('/');
}

function invocationOf({ failures, notes, ...summary }: Summary, leftOut: number): object {
  const at = (level: string, texts: string[]): object[] =>
    texts.map((text) => ({ level, message: messageOf(text) }));
  const cut = `GitHub takes ${MAX_RESULTS} results, so this report leaves out ${leftOut} more`;
  return {
    executionSuccessful: failures.length === 0,
    toolExecutionNotifications: [
      ...at('error', failures),
      ...at('warning', leftOut > 0 ? [cut] : []),
      ...at('note', notes),
    ],
    properties: { ...summary, unlisted: summary.unlisted + leftOut },
  };
}
