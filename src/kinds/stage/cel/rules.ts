import { defineRule } from '../../../core/finding.ts';
import { DEPLOYMENTS, stage, stageMatching } from '../example.ts';

const matching = (expression: string): object => stageMatching({ cel: { expression } });
const weighing = (expression: string): object => stage({ weightFrom: { cel: { expression } } });
const waiting = (expression: string): object => stage({ delay: { durationFrom: { cel: { expression } } } });

export const doesNotCompile = defineRule({
  id: 'stage/cel',
  severity: 'deny',
  fixable: true,
  summary: 'A CEL expression does not compile.',
  explanation:
    'KWOK compiles a Stage at its first event, and one that fails is left half built: it matches without its ' +
    'remaining terms, and can crash KWOK. For Pods and Nodes, KWOK declares only some structs to CEL; ' +
    'conditions, container statuses and the like can be read only with jq.',
  bad: matching('object.status.phase == "Running"'),
  good: matching('self.status.phase == "Running"'),
});

export const unknownField = defineRule({
  id: 'stage/cel-unknown-field',
  severity: 'warn',
  fixable: true,
  summary: 'A CEL expression names a field that the kind does not have.',
  explanation:
    'For kinds other than Pod and Node it compiles, and fails with "no such key" when it runs. In a selector, KWOK ' +
    'then matches no Stage at all to the object.',
  bad: stageMatching({ cel: { expression: 'self.spec.replica > 0' } }, DEPLOYMENTS),
  good: stageMatching({ cel: { expression: 'self.spec.replicas > 0' } }, DEPLOYMENTS),
});

export const unguardedKey = defineRule({
  id: 'stage/cel-unguarded',
  severity: 'warn',
  fixable: true,
  summary: 'A CEL selector reads a key that an object may lack, and nothing tests for it first.',
  explanation:
    'That is an error in CEL, and while one selector fails, no Stage plays on the object, not even its delete. ' +
    "It concerns labels, annotations, a custom kind's `status`, and the optional fields in the metadata and status " +
    'of kinds other than Pod and Node. `matchLabels`, `matchAnnotations` and jq run before CEL, so nothing is said ' +
    'where they narrow the objects down.',
  bad: matching('self.metadata.labels["tier"] == "web"'),
  good: matching('"tier" in self.metadata.labels && self.metadata.labels["tier"] == "web"'),
});

export const wrongOperand = defineRule({
  id: 'stage/cel-type',
  severity: 'warn',
  summary: 'A CEL operator or method is applied to a field of a type that it refuses.',
  explanation:
    'For kinds other than Pod and Node it compiles, and fails with "no such overload" when it runs. Their times are strings, and their whole numbers are ints.',
  bad: stageMatching({ cel: { expression: 'self.metadata.creationTimestamp < Now()' } }, DEPLOYMENTS),
  good: stageMatching(
    { cel: { expression: 'timestamp(self.metadata.creationTimestamp) < Now()' } },
    DEPLOYMENTS,
  ),
});

export const selectorIsNoBool = defineRule({
  id: 'stage/cel-selector-type',
  severity: 'deny',
  summary: 'A CEL selector yields no bool.',
  explanation:
    'KWOK takes any other result as an error, and then matches no Stage at all to the object. ' +
    'Where only some branch is at fault, this is a warning.',
  bad: matching('self.status.phase'),
  good: matching('self.status.phase == "Running"'),
});

export const weightIsNoNumber = defineRule({
  id: 'stage/cel-weight-type',
  severity: 'deny',
  summary: 'A CEL weight yields no number.',
  explanation:
    "KWOK reads a number out of jq's text, but not out of CEL's. The draw between Stages then fails, " +
    'and none of them runs. Where only some branch is at fault, this is a warning.',
  bad: weighing('self.metadata.annotations["weight"]'),
  good: weighing('int(self.metadata.annotations["weight"])'),
});

export const delayIsNoDuration = defineRule({
  id: 'stage/cel-delay-type',
  severity: 'deny',
  summary: 'A CEL delay yields no duration.',
  explanation:
    'KWOK takes a duration, text such as `1m30s`, or a number. Unlike in jq, a point in time is an error. ' +
    'Where only some branch is at fault, this is a warning.',
  bad: waiting('self.metadata.deletionTimestamp'),
  good: waiting('self.metadata.deletionTimestamp - Now()'),
});

export const delayInNanoseconds = defineRule({
  id: 'stage/cel-delay-number',
  severity: 'warn',
  summary: 'A CEL delay yields a number.',
  explanation: 'KWOK reads it as nanoseconds, though the fixed delay beside it is in milliseconds.',
  bad: waiting('5000'),
  good: waiting('duration("5s")'),
});

export const malformedDuration = defineRule({
  id: 'stage/cel-duration',
  severity: 'warn',
  summary: '`duration()` is called with text that is no duration.',
  explanation:
    'It compiles, and fails whenever it runs. Every number needs a unit, and the largest is the hour.',
  bad: matching('Now() - self.metadata.creationTimestamp > duration("1d")'),
  good: matching('Now() - self.metadata.creationTimestamp > duration("24h")'),
});
