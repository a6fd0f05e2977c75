import type { Finding } from '../../../findings/finding.ts';
import { defineRule } from '../../../findings/rule.ts';
import type { JqCode } from '../../../kwok/code.ts';
import type { Query } from '../../../languages/jq/tree.ts';
import type { Schema } from '../../../schema/schema.ts';
import { stageMatching } from '../example.ts';
import { Follower } from './follower.ts';
import { nameOf } from './place.ts';

const unknownField = defineRule({
  id: 'stage/jq-unknown-field',
  severity: 'warn',
  summary: 'A jq path names a field that the kind does not have.',
  explanation:
    'A missing field is null and a step that fails counts as "no value", so KWOK never reports the slip. The ' +
    'metadata of every kind is known, as is the first level of the spec and status of Pods and Nodes; with ' +
    "`--cluster`, so is all of a kind's schema.",
  bad: stageMatching({ key: '.metadata.deletionTimeStamp', operator: 'Exists' }),
  good: stageMatching({ key: '.metadata.deletionTimestamp', operator: 'Exists' }),
});

const numberIn = defineRule({
  id: 'stage/jq-number-in',
  severity: 'warn',
  summary: '`In` or `NotIn` is used on a numeric field.',
  explanation:
    "KWOK reads an object's numbers as floats, and never finds a float among the values, which are strings.",
  bad: stageMatching({ key: '.spec.priority', operator: 'In', values: ['100'] }),
  good: stageMatching({ key: '.spec.priority | tostring', operator: 'In', values: ['100'] }),
});

export function checkPaths(code: JqCode, query: Query, fields: Schema): Finding[] {
  const follower = new Follower(code.text);
  const result = follower.follow(query, { type: fields, path: '' });
  const findings = follower.problems.map((problem) => unknownField.within(code, problem));
  if (result.type.type === 'number' && (code.operator === 'In' || code.operator === 'NotIn')) {
    const effect = code.operator === 'In' ? 'In never matches' : 'NotIn always matches';
    const message = `${nameOf(result)} is a number and the values are strings, so ${effect}; add | tostring`;
    findings.push(numberIn.within(code, { offset: query.start, message }));
  }
  return findings;
}
