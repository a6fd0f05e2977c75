// Sprig's functions of time. They seldom fail: given what they cannot read, they go on without it.
import { advised, write } from '../../../core/advice.ts';
import type { Span } from '../../../core/span.ts';
import { quote } from '../../../core/wording.ts';
import { parseDuration } from '../../go/time.ts';
import { type Call, converted, isWrittenAs } from './call.ts';
import type { Scope } from './scope.ts';
import { constantOf, describeType, STRING, type Type } from './type.ts';

export const RFC_3339_LAYOUT = '"2006-01-02T15:04:05Z07:00"';

/** Reads one of the object's times. */
export const TO_DATE = `toDate ${RFC_3339_LAYOUT}`;

export function typeOfDate(call: Call, layout: Type, { type }: Type): Type {
  const [first, time] = call.args;
  if (time && (type === 'string' || type === 'json.Number')) {
    const convert = type === 'string' ? TO_DATE : 'int64';
    const problem = `${call.name} cannot read ${describeType(time.type)}, and prints the present time instead`;
    call.scope.report('misread-argument', {
      span: time,
      ...advised(problem, converted(call, convert, time, false)),
    });
  }
  return formatted(layout, first ?? call, call.scope);
}

/** A time in a layout. A Go layout is itself an example time, so it serves as a sample of the output. */
export function formatted(layout: Type | undefined, span: Span, scope: Scope): Type {
  const text = constantOf(layout);
  if (text === undefined) return STRING;
  if (!/yyyy|YYYY|%[YFHs]|HH:mm|^RFC\d/.test(text))
    return { type: 'string', sample: text.replace(/Z07(:?00)?/, 'Z') };
  const message = `Go prints ${quote(text)} as it stands; write the layout as its example time, ${RFC_3339_LAYOUT}`;
  scope.report('misread-argument', { span, subject: text, message });
  return STRING;
}

export function checkDuration(call: Call, duration: Type): undefined {
  const { name, scope } = call;
  const [first] = call.args;
  const text = constantOf(duration);
  if (!first || text === undefined || parseDuration(text) !== undefined) return;
  const fails = name.startsWith('must');
  const [, sign = '', days] = /^([+-]?)(\d{1,5}) ?d(?:ays?)?$/.exec(text) ?? [];
  const written = isWrittenAs(call, first, text) ? first : undefined;
  const advice = days
    ? write(`"${sign}${Number(days) * 24}h"`, written)
    : 'use the units h, m and s, as in "1h30m"';
  const problem = `${quote(text)} is not a Go duration, so ${fails ? 'the template fails' : `${name} leaves the time as it is`}`;
  scope.report(fails ? 'wrong-type' : 'misread-argument', {
    span: first,
    subject: text,
    ...advised(problem, advice),
  });
}
