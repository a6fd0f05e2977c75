// Text with holes in it: what a value prints as, bare, in quotes, as JSON or as YAML.
import { spend } from '../../../core/budget.ts';
import {
  ANY,
  constantOf,
  isCollection,
  type ListType,
  type MapType,
  OPAQUE,
  STRING,
  type Type,
} from './type.ts';

/** Stands where a value is not known. It is a private-use character, which YAML reads as plain text. */
export const HOLE = '\ue000';

export interface Hole {
  readonly type: Type;
  /** `text` is how Go prints the value, `json` is any one JSON value, and `key` is a key of the map `type`. */
  readonly form: 'text' | 'json' | 'key';
}

export interface Printed {
  readonly text: string;
  /** One for each `HOLE` in the text. */
  readonly holes: readonly Hole[];
  /** Some inputs give it another shape: a list may be empty, and a field missing. `YAML` is never exact. */
  readonly inexact?: boolean;
}

/** A longer value is not followed, since each variable can double the one before it. */
const LONGEST_TEXT = 1024;
/** Bounds the nested values of a `dict` or a `list`, for the same reason. */
const MAX_VALUES = 64;

export const RFC_3339: Type = { type: 'string', sample: '2006-01-02T15:04:05.999999999Z' };

export function literal(text: string): Printed {
  return { text: text.replaceAll(HOLE, '\ue001'), holes: [] };
}

export function hole(type: Type, form: Hole['form'] = 'text'): Printed {
  return { text: HOLE, holes: [{ type, form }] };
}

export function stringOf(printed: Printed): Type {
  return printed.text.length > LONGEST_TEXT ? { type: 'string', opaque: true } : { type: 'string', printed };
}

export function concat(parts: readonly (Printed | string)[], separator = ''): Printed {
  let [text, inexact] = ['', false];
  const holes: Hole[] = [];
  for (const [index, part] of parts.entries()) {
    if (text.length > LONGEST_TEXT) return hole(OPAQUE);
    text += (index > 0 ? separator : '') + (typeof part === 'string' ? part : part.text);
    if (typeof part === 'string') continue;
    holes.push(...part.holes);
    inexact ||= part.inexact ?? false;
  }
  spend(1 + (text.length >> 5));
  return { text, holes, inexact };
}

/** What an action prints for a value. */
export function print(type: Type): Printed {
  if (type.type === 'string' && type.printed) return type.printed;
  const constant = constantOf(type);
  return constant === undefined ? hole(type) : literal(constant);
}

export function quoted({ text, holes, inexact = false }: Printed): Printed {
  // Line breaks are escaped, so that no text can bring lines of its own.
  const escaped = holes.map((one): Hole => (one.type.opaque ? { type: STRING, form: 'text' } : one));
  return { text: text === HOLE ? `"${HOLE}"` : JSON.stringify(text), holes: escaped, inexact };
}

/** Puts `width` spaces before every line. */
export function indented(printed: Printed, width: number): Printed {
  if (!(width >= 0 && width * printed.text.length < LONGEST_TEXT * 64)) return hole(OPAQUE);
  const pad = ' '.repeat(width);
  return { ...printed, text: pad + printed.text.replaceAll('\n', `\n${pad}`) };
}

export function toJson(type: Type): Printed {
  return new Serializer().json(type);
}

/** Only the top level is in block style. Strings and nested values are written as JSON, which YAML mostly reads alike. */
export function toYaml(type: Type): Printed {
  const serializer = new Serializer();
  if (type.type === 'any' || (type.type === 'string' && !type.printed)) return concat([hole(OPAQUE), '\n']);
  const lines = isCollection(type) ? serializer.members(type, BLOCK) : [];
  return { ...concat([lines.length > 0 ? concat(lines, '\n') : serializer.json(type), '\n']), inexact: true };
}

/** How members are written. Where they are not known, `count` of them stand for them all. */
interface Style {
  readonly dash: string;
  readonly colon: string;
  readonly count: number;
}

const BLOCK: Style = { dash: '- ', colon: ': ', count: 2 };
/** With no space after a colon, JSON can stand inside a plain scalar. */
const COMPACT: Style = { dash: '', colon: ':', count: 1 };

class Serializer {
  private values = 0;

  json(type: Type): Printed {
    if (++this.values > MAX_VALUES) return hole(ANY, 'json');
    const printed = this.present(type);
    return type.optional ? { ...printed, inexact: true } : printed;
  }

  /** The items or entries. */
  members(type: ListType | MapType, { dash, colon, count }: Style): Printed[] {
    const known = type.type === 'list' ? type.elements : type.shape.changed ? undefined : type.shape.entries;
    if (known && ('size' in known ? known.size : known.length) <= MAX_VALUES) {
      return 'size' in known
        ? [...known].map(([key, value]) => concat([quoted(literal(key)), colon, this.json(value)]))
        : known.map((element) => concat([dash, this.json(element)]));
    }
    const member =
      type.type === 'list'
        ? concat([dash, this.json(type.items)])
        : concat([quoted(hole(type, 'key')), colon, this.json(type.shape.rest ?? ANY)]);
    return Array.from({ length: count }, () => ({ ...member, inexact: true }));
  }

  private present(type: Type): Printed {
    switch (type.type) {
      case 'any':
        return hole(type.candidates ? ANY : type, 'json');
      case 'nil':
        return literal('null');
      case 'time':
        return quoted(hole(RFC_3339));
      case 'string':
        return quoted(print(type));
      case 'list':
        return concat(['[', concat(this.members(type, COMPACT), ','), ']']);
      case 'map':
        return concat(['{', concat(this.members(type, COMPACT), ','), '}']);
      default:
        return print(type);
    }
  }
}
