// Keys that the kind lacks, and what was meant by them.
import { type Advice, advisedLater } from '../../../core/advice.ts';
import { spend } from '../../../core/budget.ts';
import type { Fix } from '../../../core/fix.ts';
import { correctionOf, nearest } from '../../../core/nearest.ts';
import { fewFields, printable, quote } from '../../../core/wording.ts';
import { hasField, nearestField } from '../../../kubernetes/schema/nearest-field.ts';
import { type ObjectSchema, type Schema, schemaAt } from '../../../kubernetes/schema/schema.ts';
import { HOLE } from '../../../languages/template/types/printed.ts';
import { entryOf, isEmpty, type YamlEntry, type YamlMap } from '../../../languages/yaml/tree.ts';
import { type OutputPath, childOf } from './destination.ts';
import { INDENT_ALL, trimmedBreak, yamlAtDepth } from './indentation.ts';
import { nameOf } from './input.ts';
import type { OutputCheck } from './output-check.ts';
import { unknownField } from './rules.ts';

/** Whether it has no fields but those that it declares. */
export function isClosed(schema: Schema): schema is ObjectSchema & { open?: false } {
  return schema.type === 'object' && !schema.open;
}

/** Reports the key, and returns the path of the field that it is a typo of, if any. `above` is the previous entry. */
export function reportUnknown(
  { name, key }: YamlEntry,
  map: YamlMap,
  above: YamlEntry | undefined,
  path: OutputPath,
  check: OutputCheck,
): OutputPath | undefined {
  const { schema } = path;
  if (!isClosed(schema)) return undefined;
  const meant = nearest(name, schema.fields.keys());
  // Keys in a row that belong elsewhere are one mistake, such as a wrong indent.
  const follows =
    above &&
    !schema.fields.has(above.name) &&
    (meant ?? nearest(above.name, schema.fields.keys())) === undefined;
  // A second key of the right name would override the first.
  const rename = (to: string): Fix => (entryOf(map, to) ? [] : check.rewrite(key, to));
  const advise = (): Advice => adviceFor(name, path, schema, above, rename);
  if (!follows)
    check.report(unknownField, {
      span: key,
      subject: `${path.field}.${name}`,
      ...(trimmedBreak(key, check) ?? advisedLater(noSuchField(name, path, schema), advise)),
    });
  return meant === undefined
    ? undefined
    : { ...childOf(path, meant, schemaAt(schema, meant)), certainty: 'possible' };
}

export function noSuchField(name: string, path: OutputPath, schema: ObjectSchema): string {
  return `${nameOf(schema, path.name)} has no field ${quote(name)}, so it is dropped`;
}

/** `rename` gives the fix that writes another name in the place of this one. */
export function adviceFor(
  name: string,
  path: OutputPath,
  schema: ObjectSchema,
  above?: YamlEntry,
  rename?: (to: string) => Fix,
): Advice {
  const { fields } = schema;
  if (name === path.name) return `the output is already under ${printable(name)}, so leave this level out`;
  if (name.startsWith('$')) return 'only a strategic patch has directives';
  const outer = path.parent?.schema.type === 'list' ? path.parent.parent : path.parent;
  const near = nearestField(name, schema, { parent: outer?.schema, inLists: true });
  if (above && near?.type !== 'case') {
    const field = fields.get(above.name);
    if (hasField(field, name, true) || (isEmpty(above.value) && field?.type === 'map'))
      return `nest it under ${printable(above.name)}`;
  }
  if (near?.type === 'above')
    return `it belongs beside ${printable(path.name)}${outer?.field === '' ? ', at the top of the object' : ', so outdent it'}`;
  if (near?.type === 'below') return `nest it under ${printable(near.holder)}`;
  const meant = correctionOf(name, fields.keys());
  if (meant !== undefined && rename)
    return { words: `did you mean ${printable(meant)}?`, fix: rename(meant) };
  if (near) return `did you mean ${printable(near.name)}?`;
  const top = outer?.field === '' ? outer.schema : undefined;
  const elsewhere = top?.type === 'object' ? nearestField(name, top) : undefined;
  if (elsewhere?.type === 'below') return `it belongs under ${printable(elsewhere.holder)}`;
  return fewFields(fields.keys(), 'use') ?? 'remove it';
}

/** Checks an entry that stands for all those of a map that `YAML` or `toJson` prints. */
export function checkSpread(
  { key }: YamlEntry,
  above: YamlEntry | undefined,
  path: OutputPath,
  check: OutputCheck,
): void {
  const { schema } = path;
  const { form, type } = check.render.holeAt(key.start + 1) ?? {};
  if (form !== 'key' || type?.type !== 'map' || !isClosed(schema) || above?.name.includes(HOLE)) return;
  const names = [...type.shape.names()];
  spend(names.length);
  if (names.some((name) => schema.fields.has(name))) return;
  const value = above?.value;
  // The key above has nothing under it, or only the first of these lines.
  const seemsNested =
    value?.type === 'map'
      ? value.entries.at(-1)?.name === HOLE
      : value?.type === 'scalar' && value.text === '';
  // A string may be set to null on purpose, and followed by the entries of an unknown map.
  const mayFit =
    names.length === 0 &&
    type.shape.rest?.type === 'any' &&
    schema.fields.get(above?.name ?? '')?.type === 'string';
  const about = { span: key, subject: `${path.field}: ${type.shape.name}` };
  if (above && seemsNested && !mayFit) {
    const problem = `these keys land beside ${printable(above.name)}, not under it, and are dropped`;
    const advise = (): Advice =>
      yamlAtDepth(check.code.text, check.render.sourceOffset(key.start)) ?? INDENT_ALL;
    check.report(unknownField, { ...about, ...advisedLater(problem, advise) });
  } else if (names.length > 0) {
    const problem = `${nameOf(schema, path.name)} has none of the fields of ${type.shape.name}`;
    const message = `${problem}, so they are dropped; print them under the right key`;
    check.report(unknownField, { ...about, message });
  }
}
