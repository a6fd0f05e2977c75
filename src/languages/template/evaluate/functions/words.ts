// The case of letters, and the ways to join words.
import { unsupported } from '../../../run-errors.ts';
import type { Family } from '../call.ts';
import { charged } from '../text.ts';

export const WORDS: Family = {
  upper: (text: string) => text.replace(/[a-z]+|\P{ASCII}/gu, upper),
  lower: (text: string) => text.replace(/[A-Z]+|\P{ASCII}/gu, lower),
  title: (text: string) => text.replace(/(?<=^|[^\w\P{ASCII}]|\p{White_Space})\p{L}/gu, upper),
  untitle: (text: string) => text.replace(/(?<=^|\p{White_Space})\p{L}/gu, lower),
  initials: (text: string) => ascii('initials', text).replace(/(?<=\S)\S+|\s/g, ''),
  snakecase: (text: string) => wordsOf('snakecase', text).join('_').toLowerCase(),
  kebabcase: (text: string) => wordsOf('kebabcase', text).join('-').toLowerCase(),
  camelcase,
  nospace: (text: string) => ascii('nospace', text).replace(/\s/g, ''),
};

/** Go maps each character to exactly one, so ß does not become SS. */
function upper(letters: string): string {
  return letters.toUpperCase().length === letters.length ? recased(letters.toUpperCase()) : letters;
}

function lower(letters: string): string {
  return recased(letters.toLowerCase().slice(0, letters.length));
}

/** A byte that is not valid UTF-8 becomes U+FFFD. */
function recased(letters: string): string {
  return charged(letters.replace(/\p{Cs}/u, '\ufffd'));
}

/** For the functions that take each byte for a character. */
function ascii(name: string, text: string): string {
  return /\P{ASCII}/u.test(text) ? unsupported(`${name} of text that is not ASCII`) : text;
}

/** Sprig has intricate rules for digits, punctuation and doubled separators. */
function wordsOf(name: string, text: string): string[] {
  if (/[^A-Za-z _-]|[ _-]{2}|^[ _-]|[ _-]$/.test(text))
    unsupported(`${name} of anything but words of letters`);
  return text.split(/[ _-]|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/);
}

function camelcase(text: string): string {
  if (/[^\w -]|[ _-]{2}|^[ _-]|[ _-]$|[A-Z]{2}/.test(text))
    unsupported('camelcase of anything but plain words');
  return text.replace(/(?:^|[ _-])(.)/g, (_, first: string) => upper(first));
}
