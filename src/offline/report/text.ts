// The report for people, laid out as compilers do, so that editors and terminals can link to each place.
import { styleText } from 'node:util';
import { counted, printable, series } from '../../core/wording.ts';
import { kinds } from '../../kinds/index.ts';
import { placeOf } from '../input/source.ts';
import type { ReportedFinding } from '../outcome.ts';
import { type Format, nameOf, sentenceOf, type Summary } from './format.ts';

export type Paint = (style: Parameters<typeof styleText>[0], text: string) => string;

const COLOURS = { error: 'red', warning: 'yellow' } as const;

/** A backstop: rules shorten the values that they quote, and a SourceFile its lines. */
export const LONGEST = 2000;

export function painter(colour: boolean): Paint {
  return (style, text) => (colour ? styleText(style, text, { validateStream: false }) : text);
}

export function textFormat(paint: Paint): Format {
  let fixable = 0;
  return {
    opening: '',
    finding(reported) {
      if (reported.location?.fix?.()) fixable++;
      return diagnostic(
        { ...reported, message: sentenceOf(reported), rule: reported.finding.rule.id },
        paint,
      );
    },
    closing(summary) {
      const hint =
        fixable > 0 ? `"stagedoor check --fix" has a fix for ${counted(fixable, 'finding')}.\n` : '';
      return `${hint}${lastLine(summary)}\n`;
    },
  };
}

interface Diagnostic extends Omit<ReportedFinding, 'type' | 'finding'> {
  readonly message: string;
  readonly rule?: string;
}

/** The place and the message, and then the line of the file with a caret. */
export function diagnostic(reported: Diagnostic, paint: Paint): string {
  const { level, message, rule, object, location } = reported;
  const where = location ? placeOf(location) : object && nameOf(object);
  const parts = [
    paint('bold', `${where ?? ''}:`),
    paint(COLOURS[level], `${level}:`),
    printable(message, LONGEST),
  ];
  if (rule) parts.push(paint('dim', `[${rule}]`));
  return `${parts.join(' ')}\n${excerpt(reported, paint)}`;
}

function excerpt({ level, location }: Diagnostic, paint: Paint): string {
  if (!location) return '';
  const [before = '', after = ''] = [location.before, location.after].map((part) =>
    printable(part.replaceAll('\t', '  '), LONGEST),
  );
  const number = String(location.line).padStart(5);
  const caret = ' '.repeat(widthOf(before)) + paint(COLOURS[level], '^');
  return `${paint('dim', `${number} |`)} ${before}${after}\n${paint('dim', `${' '.repeat(number.length)} |`)} ${caret}\n`;
}

const WIDE = /[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}\p{Emoji_Presentation}]/gu;

/** In a terminal's cells. */
function widthOf(text: string): number {
  return text.replace(/\p{M}/gu, '').replace(WIDE, '..').replace(/./gu, '.').length;
}

function lastLine({ checked, skipped, errors, warnings, unlisted, failures }: Summary): string {
  const ours = series(
    kinds.map(({ kind }) => kind),
    'or',
  );
  const objects = checked > 0 ? `Checked ${counted(checked, 'object')}` : `Found no ${ours} to check`;
  const findings = [counted(errors, 'error'), counted(warnings, 'warning')];
  if (unlisted > 0) findings.push(`${unlisted} of them not shown`);
  if (failures.length > 0) findings.push(counted(failures.length, 'failure'));
  return `${objects}, skipped ${skipped}: ${findings.join(', ')}.`;
}
