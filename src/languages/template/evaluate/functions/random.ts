import { runesOf } from '../../../go/strings.ts';
import type { Family } from '../call.ts';
import { fail } from '../errors.ts';
import { chargeItems } from '../value.ts';

const DIGITS = '0123456789';
const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';
const PRINTABLE = String.fromCharCode(...Array.from({ length: 95 }, (_, at) => 0x20 + at));

/** `random` gives numbers from 0 up to 1. */
export function randoms(random: () => number): Family {
  const below = (limit: number): number => Math.floor(random() * limit);

  function draw(count: number, limit: number): number[] {
    chargeItems(Math.max(count, 0));
    return Array.from({ length: count }, () => below(limit));
  }

  function text(alphabet: string, count: number): string {
    return draw(count, alphabet.length)
      .map((at) => alphabet[at])
      .join('');
  }

  function shuffle(original: string): string {
    const shuffled: string[] = [];
    for (const rune of runesOf(original)) {
      const at = below(shuffled.length + 1);
      shuffled.push(shuffled[at] ?? rune);
      shuffled[at] = rune;
    }
    return shuffled.join('');
  }

  return {
    randInt: (min: number, max: number) =>
      max > min ? min + below(max - min) : fail('randInt needs its second number to be above its first'),
    randNumeric: (count: number) => text(DIGITS, count),
    randAlpha: (count: number) => text(LETTERS, count),
    randAlphaNum: (count: number) => text(LETTERS + DIGITS, count),
    randAscii: (count: number) => text(PRINTABLE, count),
    randBytes: (count: number) =>
      count < 0
        ? fail('randBytes cannot take a negative count')
        : Buffer.from(draw(count, 256)).toString('base64'),
    uuidv4: () =>
      'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(/[xy]/g, (place) =>
        text(place === 'x' ? `${DIGITS}abcdef` : '89ab', 1),
      ),
    shuffle,
  };
}
