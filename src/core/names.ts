import { printable, quote } from './wording.ts';

/** One of Kubernetes' name formats. */
export interface NameFormat {
  accepts(name: string): boolean;
  /** What to write instead. */
  readonly advice: string;
}

const LONGEST_NAME = 253;

// Each format tests the length first, which bounds what its pattern can cost.
const DNS_WORD = '[a-z0-9](?:[-a-z0-9]*[a-z0-9])?';
const DNS_LABEL = new RegExp(`^${DNS_WORD}$`);
const DNS_SUBDOMAIN = new RegExp(`^${DNS_WORD}(?:\\.${DNS_WORD})*$`);
const LABEL_WORD = /^[A-Za-z0-9](?:[-._A-Za-z0-9]*[A-Za-z0-9])?$/;
const FILE_NAME = /^[-._A-Za-z0-9]+$/;

const isLabelWord = (word: string): boolean => word.length <= 63 && LABEL_WORD.test(word);

export const dnsLabel: NameFormat = {
  accepts: (name) => name.length <= 63 && DNS_LABEL.test(name),
  advice: 'use at most 63 lower-case letters, digits and "-", with a letter or digit at each end',
};

export const dnsSubdomain: NameFormat = {
  accepts: (name) => name.length <= LONGEST_NAME && DNS_SUBDOMAIN.test(name),
  advice: 'use at most 253 lower-case letters, digits, "-" and ".", with a letter or digit around each part',
};

/** Label keys and finalizers. */
export const qualifiedName: NameFormat = {
  accepts(name) {
    const slash = name.indexOf('/');
    return (slash === -1 || dnsSubdomain.accepts(name.slice(0, slash))) && isLabelWord(name.slice(slash + 1));
  },
  advice:
    'write name or example.com/name, where name is at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end',
};

/** Unlike a label's, its prefix may have capitals. */
export const annotationKey: NameFormat = {
  accepts: (name) => qualifiedName.accepts(name.toLowerCase()),
  advice: qualifiedName.advice,
};

export const labelValue: NameFormat = {
  accepts: (value) => value === '' || isLabelWord(value),
  advice: 'use at most 63 letters, digits, "-", "_" and ".", with a letter or digit at each end',
};

export const configMapKey: NameFormat = {
  accepts: (key) => key.length <= LONGEST_NAME && FILE_NAME.test(key) && key !== '.' && !key.startsWith('..'),
  advice: 'use at most 253 letters, digits, "-", "_" and ".", not "." alone and not starting with ".."',
};

/** An object's name, safe to print. A valid one is never cut. */
export function printableName(name: string): string {
  return printable(name, LONGEST_NAME);
}

/** Says that `name` is no valid `noun`, and how to write one. */
export function malformed(name: string, noun: string, format: NameFormat): string {
  return `${quote(name)} is not a valid ${noun}; ${format.advice}`;
}
