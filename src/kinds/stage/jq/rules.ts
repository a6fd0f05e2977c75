import { defineRule } from '../../../core/finding.ts';
import { stage, stageMatching } from '../example.ts';

const exists = (key: string): object => stageMatching({ key, operator: 'Exists' });
const waiting = (expressionFrom: string): object => stage({ delay: { durationFrom: { expressionFrom } } });
const weighing = (expressionFrom: string): object => stage({ weightFrom: { expressionFrom } });

export const doesNotCompile = defineRule({
  id: 'stage/jq',
  severity: 'deny',
  fixable: true,
  summary: 'A jq program does not compile.',
  explanation:
    'KWOK compiles a Stage at its first event, with gojq 0.12.19. A Stage that fails there stays half built: it ' +
    'matches without its remaining terms, and KWOK panics when a second Stage matches too.',
  bad: exists('.metadata.labels.app-name'),
  good: exists('.metadata.labels["app-name"]'),
});

export const keyIsSubtraction = defineRule({
  id: 'stage/jq-key-with-dash',
  severity: 'deny',
  fixable: true,
  summary: 'A key with a dash is written as a path, and jq reads it as a subtraction.',
  explanation:
    'It compiles if what follows the dash is a number or a builtin, and then fails on every object. Where the ' +
    'Stage can match all the same, this is a warning.',
  bad: exists('.metadata.labels.job-type'),
  good: exists('.metadata.labels["job-type"]'),
});

export const unknownField = defineRule({
  id: 'stage/jq-unknown-field',
  severity: 'warn',
  fixable: true,
  summary: 'A jq path names a field that the kind does not have.',
  explanation:
    'A missing field is null and a step that fails counts as "no value", so KWOK never reports the slip.',
  bad: exists('.metadata.deletionTimeStamp'),
  good: exists('.metadata.deletionTimestamp'),
});

export const wrongInput = defineRule({
  id: 'stage/jq-type',
  severity: 'warn',
  summary: 'A jq function, an index or a `+` is applied to a field of a type that it refuses.',
  explanation: 'The program fails when it runs, and KWOK takes a failure for "no value".',
  bad: exists('.metadata.finalizers | select(contains("example.com/hold"))'),
  good: exists('.metadata.finalizers[] | select(contains("example.com/hold"))'),
});

export const numberIn = defineRule({
  id: 'stage/jq-number-in',
  severity: 'warn',
  fixable: true,
  summary: '`In` or `NotIn` is used on a numeric field.',
  explanation:
    "KWOK reads an object's numbers as floats, and never finds a float among the values, which are strings.",
  bad: stageMatching({ key: '.spec.priority', operator: 'In', values: ['100'] }),
  good: stageMatching({ key: '.spec.priority | tostring', operator: 'In', values: ['100'] }),
});

export const conditionExists = defineRule({
  id: 'stage/jq-condition-exists',
  severity: 'warn',
  summary: 'A true-or-false test, or a count, stands under `Exists` or `DoesNotExist`.',
  explanation:
    'These operators ask only whether there is a value, and `false` and 0 are values, so it decides nothing.',
  bad: exists('.status.phase == "Running"'),
  good: stageMatching({ key: '.status.phase == "Running"', operator: 'In', values: ['true'] }),
});

export const filterAsIndex = defineRule({
  id: 'stage/jq-filter-as-index',
  severity: 'warn',
  summary: 'An assignment or a comparison is used as an index, as if it filtered a list.',
  explanation:
    'In jq, brackets hold a key or a position. With `.[type="Ready"]` the program fails when it runs, and KWOK ' +
    'takes a failure for "no value".',
  bad: exists('.status.conditions.[type="Ready"]'),
  good: exists('.status.conditions.[] | select(.type == "Ready")'),
});

export const assignmentAsTest = defineRule({
  id: 'stage/jq-assignment',
  severity: 'warn',
  fixable: true,
  summary: 'An assignment stands where a test was meant.',
  explanation: 'A single `=` sets the field and gives the whole input, which counts as true.',
  bad: exists('.status.conditions[] | select(.type = "Ready")'),
  good: exists('.status.conditions[] | select(.type == "Ready")'),
});

export const constantTest = defineRule({
  id: 'stage/jq-constant-test',
  severity: 'warn',
  summary: 'A bare string stands on one side of `or` or `and`.',
  explanation: 'Every string counts as true, so an `or` with one passes for every object.',
  bad: exists('select(.status.phase == "Pending" or "Running")'),
  good: exists('select(.status.phase | IN("Pending", "Running"))'),
});

export const ignoredDelay = defineRule({
  id: 'stage/jq-delay-type',
  severity: 'warn',
  summary: 'A jq delay yields neither a duration nor a time.',
  explanation:
    'KWOK takes only a string, such as `30s` or a timestamp. For anything else it uses the fixed delay.',
  bad: waiting('.spec.terminationGracePeriodSeconds'),
  good: waiting('"\\(.spec.terminationGracePeriodSeconds)s"'),
});

export const ignoredWeight = defineRule({
  id: 'stage/jq-weight-type',
  severity: 'warn',
  fixable: true,
  summary: 'A jq weight yields a whole number that jq made itself, or no number at all.',
  explanation:
    "KWOK takes a string or a float, as the object's own numbers are. For a literal, a `length` or the result of " +
    '`tonumber`, it uses the fixed weight.',
  bad: weighing('.spec.containers | length'),
  good: weighing('.spec.containers | length | tostring'),
});
