// However many findings a text has, each goes through the policy and ratcheting. Only what is shown is capped.
import { describe, expect, it } from 'vitest';
import { judge } from '../../src/admission/judge.ts';
import { STANDARD_POLICY } from '../../src/admission/policy.ts';
import { findKind } from '../../src/kinds/index.ts';
import { stage, stageMatching, stagePatching } from '../../src/kinds/stage/example.ts';

const kind = findKind({ group: 'kwok.x-k8s.io', version: 'v1alpha1', kind: 'Stage' });
const DEPLOYMENTS = { resourceRef: { apiGroup: 'apps/v1', kind: 'Deployment' } };

const verdictOn = (object, oldObject?, rules = {}) =>
  judge({ kind, object, oldObject }, { ...STANDARD_POLICY, rules: new Map(Object.entries(rules)) });
const range = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);
const template = (lines) => stagePatching({ template: lines.join('\n') });
const jq = (parts) => stageMatching({ key: parts.join(', '), operator: 'Exists' });
const cel = (parts) => stageMatching({ cel: { expression: parts.join(' || ') } }, DEPLOYMENTS);
const conditions = (lines) => template(['conditions:', ...lines]);

describe.each([
  ['stage/template', template, (n) => `{{ nope${n} }}`],
  ['stage/template-type', template, (n) => `{{ $_ := .metadata.name.f${n} }}`],
  ['stage/template-reads-host', template, (n) => `{{ $_ := env "V${n}" }}`],
  ['stage/patch-value', conditions, (n) => `- {type: T${n}, status: "True", reason: ${n}}`],
  ['stage/patch-field', conditions, (n) => `- {type: T${n}, status: "True", nope${n}: a}`],
  ['stage/jq', jq, (n) => `nope${n}`],
  ['stage/jq-unknown-field', jq, (n) => `.nope${n}`],
  ['stage/cel', cel, (n) => `nope${n}`],
  ['stage/cel-unknown-field', cel, (n) => `has(self.nope${n})`],
  ['stage/cel-type', cel, (n) => `self.metadata.name > ${n}`],
  ['stage/cel-duration', cel, (n) => `duration("${n}d") > duration("1s")`],
])('%s', (id, make, fault) => {
  const faults = (from, to) => make(range(from, to).map(fault));
  const refusals = (object, oldObject?) => verdictOn(object, oldObject, { [id]: 'deny' }).refusals;

  it('counts all of 30, and shows 20', () => {
    expect(refusals(faults(0, 30))).toMatchObject({ total: 30, kept: { length: 20 } });
  });

  it('refuses an update that adds a 21st, and admits one that fixes the first of 21', () => {
    expect(refusals(faults(0, 21), faults(0, 20)).total).toBe(1);
    expect(refusals(faults(1, 21), faults(0, 21)).total).toBe(0);
  });
});

it('finds a refusal behind any number of silenced warnings', () => {
  const reads = range(0, 30).map((n) => `{{ $_ := .nope${n} }}`);
  const rules = { 'stage/template-field': 'off', 'stage/template-comparison': 'deny' };
  const object = template([...reads, '{{ if eq .status.phase "running" }}reason: a{{ end }}']);
  expect(verdictOn(object, undefined, rules).refusals.kept.map(({ rule }) => rule.id)).toEqual([
    'stage/template-comparison',
  ]);
});

it('leaves a text that is made of mistakes to the budget', () => {
  const object = stage({ next: { statusTemplate: '{{a}}'.repeat(100_000) } });
  expect(verdictOn(object).refusals.kept.map(({ rule }) => rule.id)).toEqual(['object/too-costly']);
});
