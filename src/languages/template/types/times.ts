// Sprig's functions of time. They seldom fail: given what they cannot read, they go on without it.
import { quote } from '../../../core/text/printable.ts';
import { parseDuration } from '../../go/time.ts';
import { applied, type Call } from './arguments.ts';
import type { Scope } from './scope.ts';
import { constantOf, describeType, STRING, type Type } from './type.ts';

export function typeOfDate(call: Call, layout: Type, { type }: Type): Type {
  const [first, time] = call.args;
  if (time && (type === 'string' || type === 'json.Number')) {
    call.scope.report('misread-argument', time.start, false, () => {
      const fix = applied(call, type === 'string' ? 'toDate "2006-01-02T15:04:05Z07:00"' : 'int64', time);
      return `${call.name} cannot read ${describeType(time.type)}, and prints the present time instead; write ${fix}`;
    });
  }
  return formatted(layout, first?.start ?? call.start, call.scope);
}

/** A time in a layout. Go's layouts are one time written out, so each is a sample of what it prints. */
export function formatted(layout: Type | undefined, offset: number, scope: Scope): Type {
  const text = constantOf(layout);
  if (text === undefined) return STRING;
  if (!/yyyy|YYYY|%[YFHs]|HH:mm|^RFC\d/.test(text))
    return { type: 'string', sample: text.replace(/Z07(:?00)?/, 'Z') };
  scope.report('misread-argument', offset, false, () => {
    return `Go prints ${quote(text)} as it stands; write the layout as its example time, "2006-01-02T15:04:05Z07:00"`;
  });
  return STRING;
}

export function checkDuration({ name, args: [first], scope }: Call, duration: Type): undefined {
  const text = constantOf(duration);
  if (!first || text === undefined || parseDuration(text) !== undefined) return;
  const fails = name.startsWith('must');
  scope.report(fails ? 'wrong-type' : 'misread-argument', first.start, fails, () => {
    const [, sign = '', days] = /^([+-]?)(\d{1,5}) ?d(?:ays?)?$/.exec(text) ?? [];
    const fix = days ? `write "${sign}${Number(days) * 24}h"` : 'use the units h, m and s, as in "1h30m"';
    return `${quote(text)} is not a Go duration, so ${fails ? 'the template fails' : `${name} leaves the time as it is`}; ${fix}`;
  });
}
