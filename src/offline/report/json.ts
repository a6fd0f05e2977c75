// The report for scripts. They rely on its fields, so one may be added but never changed.
import type { ReportedFinding } from '../outcome.ts';
import { type Format, jsonItem, jsonText } from './format.ts';

/** `more` holds the keys that a command adds. */
export function jsonFormat(more: object = {}): Format {
  return {
    opening: '{"findings":[',
    finding: (reported, isFirst) => jsonItem(fieldsOf(reported), isFirst),
    closing: ({ failures, notes, ...summary }) =>
      `\n],${jsonText({ failures, notes, summary, ...more }).slice(1)}\n`,
  };
}

function fieldsOf({ level, finding, object, location }: ReportedFinding): object {
  const { rule, path, message, position } = finding;
  return {
    level,
    rule: rule.id,
    message,
    file: location?.file,
    line: location?.line,
    column: location?.column,
    endLine: location?.endLine,
    endColumn: location?.endColumn,
    object,
    field: path.toString() || undefined,
    inField: position,
    fix: location?.fix?.()?.replacements.map(({ range, text }) => ({ ...range, text })),
  };
}
