import { spend } from '../../../core/budget.ts';
import { unsupported } from '../../run-errors.ts';
import { type Directive, format, withType } from './format.ts';
import { underlying, type Value } from './value.ts';

/** Flags, width, precision, the number of the argument, and the verb. */
const DIRECTIVE = /%([-+# 0]*)(\d+|\*)?(?:\.(\*|\d*))?(?:\[(\d+)\])?(.?)/gsu;
const MAX_WIDTH = 1_000_000;

/** As in Go, a mistake is no error: it shows in the text, after `%!`. */
export function printf(layout: string, values: readonly Value[]): string {
  const printer = new Printer(values);
  return (
    layout.replace(DIRECTIVE, (_, ...parts: (string | undefined)[]) => printer.print(parts)) +
    printer.unused()
  );
}

class Printer {
  private next = 0;
  private isReordered = false;

  constructor(private readonly values: readonly Value[]) {}

  print([flags = '', width = '', precision, index, verb = '']: (string | undefined)[]): string {
    spend();
    const directive: Directive = {
      verb,
      // `%+v` adds the names of a struct's fields, and no sign.
      flags: verb === 'v' ? flags.replaceAll('+', '') : flags,
      width: this.size(width),
      precision: precision === undefined ? precision : this.size(precision),
    };
    if (verb === '') return '%!(NOVERB)';
    if (verb === '%') return verb;
    if (index !== undefined) {
      if (/[\d.*]/.test(verb)) unsupported("printf's argument number before a width");
      this.isReordered = true;
      if (this.values[Number(index) - 1] === undefined) return `%!${verb}(BADINDEX)`;
      this.next = Number(index) - 1;
    }
    const value = this.values[this.next++];
    return value === undefined ? `%!${verb}(MISSING)` : format(value, directive);
  }

  unused(): string {
    const rest = this.isReordered ? [] : this.values.slice(this.next).map((value) => withType(value));
    return rest.length > 0 ? `%!(EXTRA ${rest.join(', ')})` : '';
  }

  /** A star takes the next argument. */
  private size(written: string): number {
    const size =
      written === '*' ? underlying(this.values[this.next++] ?? null) : BigInt(written.slice(0, 20));
    const isUsable = typeof size === 'bigint' && size >= 0 && size <= MAX_WIDTH;
    return isUsable ? Number(size) : unsupported(`a width in printf that is no int from 0 to ${MAX_WIDTH}`);
  }
}
