// The report for scripts. They rely on its fields, so one may be added but never changed.
import type { Remark } from '../outcome.ts';
import { type Format, jsonItem } from './format.ts';

export const jsonFormat: Format = {
  opening: '{"findings":[',
  finding: (remark, isFirst) => jsonItem(fieldsOf(remark), isFirst),
  closing: ({ failures, notes, ...summary }) =>
    `\n],${JSON.stringify({ failures, notes, summary }).slice(1)}\n`,
};

function fieldsOf({ level, finding: { rule, path, message, place }, object, location }: Remark): object {
  return {
    level,
    rule: rule.id,
    message,
    file: location?.file,
    line: location?.line,
    column: location?.column,
    object,
    field: path.toString() || undefined,
    inField: place && { line: place.line, column: place.column },
  };
}
