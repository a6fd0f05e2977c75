import { expect, it } from 'vitest';
import { judge } from '../../../src/admission/judge.ts';
import { STANDARD_POLICY } from '../../../src/admission/policy.ts';
import { stage } from '../../../src/kinds/stage/example.ts';
import { stage as stageKind } from '../../../src/kinds/stage/index.ts';

const jq = (key: string) => ({ key, operator: 'Exists' });
const cel = (expression: string) => ({ cel: { expression } });

it.each([
  ['.a | «nope»(1)', jq],
  ['.a | «$nope» | .b', jq],
  ['.a «then» .b', jq],
  ['(.a«»', jq],
  ['.a == «"open»', jq],
  ['.a == "«\\q»"', jq],
  ['.status«.phaze» | .', jq],
  ['select(.status.phase == «"Runing"»)', jq],
  ['.metadata.labels«.zone-1» | .', jq],
  ['self.status.«phaze» == ""', cel],
  ['«nope»(1) && true', cel],
  ['1 «<=» "a"', cel],
  ['true «and» false', cel],
  ['has(«self["a"]»)', cel],
  ['self.metadata.labels.«app-name» == "a"', cel],
  ['self.status.phase == «"Runing"»', cel],
])('spans the mistake in %s', (marked, expression) => {
  const object = stage({ selector: { matchExpressions: [expression(marked.replace(/[«»]/g, ''))] } });
  const { refusals, warnings } = judge({ kind: stageKind, object, toStatus: false }, STANDARD_POLICY);
  expect([...refusals.kept, ...warnings.kept].map(({ span }) => span)).toEqual([
    { start: marked.indexOf('«'), end: marked.indexOf('»') - 1 },
  ]);
});
