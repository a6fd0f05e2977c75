import { describe, expect, test } from 'vitest';
import { findingsOf } from './findings.ts';

describe('a key written as a path', () => {
  test.each([
    ['.metadata.labels.team-name', '"-" as a minus; write .metadata.labels["team-name"]'],
    ['.metadata.labels.my-label', '"-" as a minus; write .metadata.labels["my-label"]'],
    [
      '.metadata.labels.example.com/part-of',
      '"/" as a division; write .metadata.labels["example.com/part-of"]',
    ],
    ['.metadata.annotations.x-y.io/2fa // 1', '"-" as a minus; write .metadata.annotations["x-y.io/2fa"]'],
    ['.metadata.labels.3scale', 'a digit after a dot as a number; write .metadata.labels["3scale"]'],
    ['.status.allocatable.nvidia.com/gpu', '"/" as a division; write .status.allocatable["nvidia.com/gpu"]'],
    ['.spec.template.max-age', '"-" as a minus; write .spec.template["max-age"]'],
    ['.metadata.labels | .team-name', '"-" as a minus; write .["team-name"]'],
  ])('is refused once in %s', (text, message) => {
    expect(findingsOf(text)).toEqual([expect.stringContaining(`: jq reads ${message} [stage/jq]`)]);
  });

  test("loses kubectl's backslashes in the fix", () => {
    expect(findingsOf('.metadata.labels.example\\.com/a')).toEqual([
      '1:25: jq has no escapes in a path; write .metadata.labels["example.com/a"] [stage/jq]',
    ]);
  });

  test.each(['example.com', 'example.com/type'])('is a warning when %s compiles', (key) => {
    expect(findingsOf(`.metadata.labels.${key}`)).toEqual([
      expect.stringContaining(`write .metadata.labels["${key}"] [stage/jq-unknown-field]`),
    ]);
  });

  test.each([
    ['.a - nope', 'unknown function'],
    ['test(".a\\.b")', 'invalid escape'],
    ['.metadata.labels.a-', 'unexpected end'],
  ])('is not blamed for %s', (text, message) => {
    expect(findingsOf(text)).toEqual([expect.stringContaining(message)]);
  });
});

test('each problem has its line and column', () => {
  expect(findingsOf('"😀" | lenght,\n  $x')).toEqual([
    expect.stringMatching(/^1:7: unknown function/),
    expect.stringMatching(/^2:3: unknown variable/),
  ]);
});

test.each([
  ['.status.conditions.[type="Ready"].status', '1:21: an assignment', '.type == "Ready"'],
  ['.status.conditions[.type != "Ready"]', '1:20: a condition', '.type != "Ready"'],
  ['def f: .[.a and .b]; f', '1:10: a condition', '...'],
])('a filter is no index in %s', (text, problem, condition) => {
  expect(findingsOf(text)).toEqual([
    `${problem} is no index, so this fails; write [] | select(${condition}) [stage/jq-filter-as-index]`,
  ]);
});

describe('under Exists and DoesNotExist', () => {
  test.each([
    '.status.phase == "Failed"',
    '(.status.conditions[] | .type != "Ready")',
    '.spec as $s | $s.hostPID or $s.hostIPC',
    'def f: 1; .metadata | has("name")',
  ])('%s always has a value', (text) => {
    expect(findingsOf(text, 'Exists')).toEqual([expect.stringMatching(/use In .*jq-condition-exists/)]);
    expect(findingsOf(text, 'DoesNotExist')).toEqual([
      expect.stringMatching(/use NotIn .*jq-condition-exists/),
    ]);
    expect(findingsOf(text, 'In')).toEqual([]);
  });

  test.each([
    'select(.status.phase == "Failed")',
    '.status.phase == "Failed" | select(.)',
    '(.status.phase == "Failed") // empty',
    'def has(f): empty; has(1)',
    '.spec.hostPID',
  ])('%s may have none', (text) => {
    expect(findingsOf(text, 'Exists')).toEqual([]);
  });
});

describe('under In and NotIn', () => {
  test('a number never equals a value', () => {
    expect(findingsOf('.metadata.generation', 'In', 'Widget')).toEqual([
      '1:1: .metadata.generation is a whole number and the values are strings, so In never matches; add | tostring [stage/jq-number-in]',
    ]);
    expect(findingsOf('.spec | .priority // .activeDeadlineSeconds', 'NotIn')).toEqual([
      expect.stringContaining('NotIn always matches'),
    ]);
    expect(findingsOf('.spec.priority', 'Exists')).toEqual([]);
  });

  test.each([
    '.status.containerStatuses.[].restartCount',
    '.status.initContainerStatuses[0].lastState.terminated.exitCode',
  ])('%s is a number too', (text) => {
    expect(findingsOf(text)).toEqual([expect.stringContaining('In never matches')]);
  });

  // A count or a literal is an integer to gojq, and KWOK does compare those.
  test.each([
    '.spec.priority | tostring',
    '.spec.containers | length',
    '.spec.priority // 0',
    '.spec.priority > 1',
    '.status.containerStatuses[].state.terminated.reason',
  ])('%s can match', (text) => {
    expect(findingsOf(text)).toEqual([]);
  });
});

describe('without a cluster', () => {
  test.each([
    [
      'Widget',
      '.metadata.lables',
      '1:10: .metadata has no field "lables", so KWOK finds no value; did you mean labels?',
    ],
    [
      'Pod',
      '.status.podIp',
      '1:8: .status has no field "podIp", so KWOK finds no value; did you mean podIP?',
    ],
    [
      'Pod',
      '.phase',
      '1:1: the object has no field "phase", so KWOK finds no value; did you mean .status.phase?',
    ],
    [
      'Node',
      '.spec.nodeName',
      '1:6: .spec has no field "nodeName", so KWOK finds no value; use configSource, externalID, podCIDR, podCIDRs, providerID, taints or unschedulable',
    ],
    [
      'Node',
      '.status.phase.name',
      '1:14: .status.phase is a string and has no field "name", so KWOK finds no value; remove this step',
    ],
    [
      'Pod',
      '.status.conditions.type',
      '1:19: .status.conditions is a list and has no field "type", so KWOK finds no value; write [] after it to reach its items',
    ],
  ])('a %s has no %s', (kind, text, message) => {
    expect(findingsOf(text, 'In', kind)).toEqual([`${message} [stage/jq-unknown-field]`]);
  });

  test.each([
    ['Widget', '.spec.anything.at.all, .data'],
    ['Pod', '.spec.containers[].ports[].name, .spec.schedulingGroup.podGroupName, .spec.nodeSelector.disk'],
    ['Job', '.kind, .spec.template.spec.containers[0].image'],
    ['Node', '.status.capacity.cpu, .metadata.annotations["a.b/c-d"], .metadata.name/"-"'],
  ])('a %s may have %s', (kind, text) => {
    expect(findingsOf(text, 'In', kind)).toEqual([]);
  });
});
