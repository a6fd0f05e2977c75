import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Path } from '../../../../src/core/path.ts';
import { printable } from '../../../../src/core/wording.ts';
import { checkCel } from '../../../../src/kinds/stage/cel/index.ts';
import type { CelCode } from '../../../../src/kwok/code.ts';
import { contextFor } from '../context.ts';
import { carelessExpressions, podSelectors } from './programs.ts';

function findings(text: string, kind = 'Pod', use: CelCode['use'] = 'selector') {
  const found = [...checkCel({ language: 'cel', use, text, path: Path.root }, contextFor(kind))];
  // Missing guards have tests of their own.
  return found.filter(({ rule }) => rule.id !== 'stage/cel-unguarded');
}

function verdicts(text: string, use: CelCode['use']) {
  return findings(text, 'Pod', use).map(
    ({ rule, certainty }) => `${certainty === 'possible' ? 'warn' : rule.severity} ${rule.id}`,
  );
}

describe("KWOK's environment", () => {
  test.each([
    ['Pod', 'self.spec.containers.all(c, "cpu" in c.resources.limits && size(c.resources.limits) > 1)'],
    ['Pod', 'self.spec.affinity != null && self.spec.resources.claims == []'],
    ['Pod', 'type(self) == v1.Pod && has(self.TypeMeta)'],
    ['Node', 'self.SinceSecond() > UnixSecond(Now()) * Rand()'],
    ['Node', 'self.status.capacity["cpu"] >= "2".Quantity()'],
    ['Node', 'dyn(-Quantity("1") * 2 < Quantity("3")) && self.spec.unschedulable'],
    ['Job', 'self.kind == "Job" && self.status.conditions.exists(c, c.type == "Failed")'],
    ['pod', 'self.status.conditions[0].type == "Ready"'],
  ])('lets a %s be chosen by %s', (kind, text) => expect(findings(text, kind)).toEqual([]));

  test('admits generated selectors', () => {
    fc.assert(
      fc.property(podSelectors, (text) => {
        expect(findings(text).filter(({ rule }) => rule.severity === 'deny')).toEqual([]);
      }),
      { numRuns: 300 },
    );
  });
});

describe('a compile fault', () => {
  test.each([
    ['Pod', 'object.spec.hostPID', 'KWOK calls the object self'],
    ['Job', 'job.spec.suspend', 'KWOK calls the object self'],
    ['Pod', 'spec.hostPID', 'write self.spec'],
    ['Job', '.data.ready', 'write self.data'],
    ['Pod', 'slef.spec.hostPID', 'did you mean self?'],
    ['Pod', 'self.staus.phase == ""', 'did you mean status?'],
    ['Node', 'self.apiVersion == "v1"', 'CEL sees only its metadata, spec and status'],
    ['Pod', 'now() > self.status.startTime', 'did you mean Now?'],
    ['Pod', 'len(self.spec.volumes) > 0', 'CEL calls it size'],
    ['Pod', 'self.metadata.name.lowerAscii() == ""', 'no extensions'],
    ['Job', 'self.SinceSecond() > 5.0', 'it needs a v1 Pod or Node'],
    ['Pod', 'self.metadata.labels.app-name == "a"', 'write .labels["app-name"]'],
    [
      'Pod',
      'self.metadata.annotations.kwok.x-k8s.io/node == "a"',
      'write .annotations["kwok.x-k8s.io/node"]',
    ],
    ['Pod', 'self.metadata.labels.app.startswith("a")', 'did you mean startsWith?'],
    ['Node', 'has(self.status.capacity.cpu)', 'write ["cpu"]'],
    ['Node', 'Quantity("1").value > 1', 'a quantity has no fields'],
    ['Node', 'self.status.capacity.size() > 0', 'cannot call cel.ResourceList.size()'],
    ['Node', '!(self.status.capacity["cpu"] < Quantity("1"))', 'wrap it in dyn(...)'],
    ['Node', 'true ? Quantity("1") < Quantity("2") : false', 'wrap it in dyn(...)'],
  ])('for a %s in %s says: %s', (kind, text, advice) => {
    expect(findings(text, kind)).toMatchObject([
      { rule: { id: 'stage/cel' }, message: expect.stringContaining(advice) },
    ]);
  });

  test('has the line and column as written', () => {
    expect(findings('true &&\n  "😀" == nope')[0]?.position).toMatchObject({ line: 2, column: 10 });
    expect(findings('true &&\n  (')[0]?.position).toMatchObject({ line: 2, column: 4 });
  });

  test('is one short, printable line', () => {
    fc.assert(
      fc.property(carelessExpressions, (text) => {
        for (const { message } of findings(text)) expect(printable(message, 256)).toBe(message);
      }),
      { numRuns: 500 },
    );
  });
});

describe('a field that KWOK hides', () => {
  const fixFor = (text: string, use?: CelCode['use']) =>
    findings(text, 'Pod', use).map(({ message }) => message.slice(message.indexOf('; ') + 2));
  const isTrue = (key: string) => `key: '${key}', operator: In, values: ["true"]`;

  test.each([
    [
      'self.status.conditions.exists(c, c.type == "Ready" && c.status == "True")',
      `key: '.status.conditions[] | select(.type == "Ready" and .status == "True")', operator: Exists`,
    ],
    ['self.spec.os.name == "linux"', `key: '.spec.os.name', operator: In, values: ["linux"]`],
    [
      `self.spec.tolerations.exists(t, t.value == "it's" || t.key == "")`,
      `key: '.spec.tolerations[] | select(.value == "it''s" or (.key // "") == "")', operator: Exists`,
    ],
    ['self.status.containerStatuses.all(s, s.ready)', isTrue('all(.status.containerStatuses[]?; .ready)')],
    ['!self.spec.volumes.exists(v, has(v.nfs))', isTrue('(any(.spec.volumes[]?; .nfs != null) | not)')],
    [
      'self.spec.volumes.exists_one(v, v.name.startsWith("a"))',
      isTrue('([.spec.volumes[]? | select((.name // "" | startswith("a")))] | length) == 1'),
    ],
    [
      'size(self.spec.volumes.filter(v, v.name in ["a", "b"])) > 1',
      isTrue('([.spec.volumes[]? | select((.name | IN("a", "b")))] | length) > 1'),
    ],
    [
      '"a" in self.metadata.labels && (self.spec.hostPID || self.spec.securityContext.fsGroup < 5)',
      isTrue('.metadata.labels["a"] != null and (.spec.hostPID or (.spec.securityContext.fsGroup // 0) < 5)'),
    ],
  ])('in %s comes with the jq form', (text, fields) =>
    expect(fixFor(text)).toEqual([`write jq: {${fields}}`]),
  );

  test('in a weight comes with its path', () => {
    expect(fixFor('self.status.containerStatuses[0].restartCount', 'weight')).toEqual([
      "write jq: {expression: '.status.containerStatuses[0].restartCount'}",
    ]);
  });

  test.each([
    'self.status.conditions.exists(c, c.lastProbeTime < Now())',
    'self.spec.volumes.exists(v, v.name == self.metadata.name)',
    'self.spec.volumes.exists(v, v.name == "a" && self.spec.hostPID)',
    'self.spec.volumes[0].csi.volumeAttributes.exists(k, k == "a")',
    `self.spec.os.name == "${'a'.repeat(200)}"`,
    'self.spec.os.name == "\\u202e"',
  ])('in %s gets no jq form that might be wrong', (text) => {
    expect(fixFor(text)).toEqual(['use jq, which sees the whole object']);
  });
});

describe('the result', () => {
  test.each<[CelCode['use'], string, string[]]>([
    ['selector', 'self.metadata.name', ['deny stage/cel-selector-type']],
    ['selector', 'self.metadata.labels["a"]', ['deny stage/cel-selector-type']],
    ['selector', 'self.spec.hostPID ? 1 : 0', ['deny stage/cel-selector-type']],
    ['selector', 'self.spec.hostUsers', []],
    ['selector', 'dyn(1)', []],
    ['selector', 'self.spec.hostPID ? Quantity("1") < Quantity("2") : Quantity("1") > Quantity("2")', []],
    ['selector', 'self.spec.hostPID ? null : self.spec.hostUsers', ['warn stage/cel-selector-type']],
    ['selector', '([1] + dyn([true]))[1]', ['warn stage/cel-selector-type']],
    ['selector', 'duration("1d") > duration("-1.5h.5m3µs")', ['warn stage/cel-duration']],
    ['weight', '"10"', ['deny stage/cel-weight-type']],
    ['weight', 'Quantity("1")', ['deny stage/cel-weight-type']],
    ['weight', 'self.spec.priority', []],
    ['weight', 'Rand() * 10.0', []],
    ['weight', 'self.spec.hostPID', []],
    ['weight', 'duration("1s")', []],
    ['delay', 'duration("1s")', []],
    ['delay', '"1m30s"', []],
    ['delay', 'self.metadata.annotations["delay"]', []],
    ['delay', '0', []],
    ['delay', '250', ['warn stage/cel-delay-number']],
    ['delay', 'Rand() * 10.0', ['warn stage/cel-delay-number']],
    ['delay', '"250"', ['deny stage/cel-delay-type']],
    ['delay', 'self.spec.hostPID ? "1s" : ""', ['warn stage/cel-delay-type']],
    ['delay', 'Now()', ['deny stage/cel-delay-type']],
    ['delay', 'Quantity("1") < Quantity("2")', ['deny stage/cel-delay-type']],
  ])('of the %s %s gives %j', (use, text, expected) => expect(verdicts(text, use)).toEqual(expected));

  test.each<[CelCode['use'], string, string]>([
    [
      'selector',
      'self.spec.volumes',
      'a selector must be a bool, but this is of type list(v1.Volume); write size',
    ],
    ['weight', 'self.metadata.name', 'wrap it in int(...)'],
    ['delay', 'self.status.startTime', 'subtract Now()'],
    ['delay', '5', 'nanoseconds'],
  ])('of the %s %s comes with a fix', (use, text, fix) => {
    expect(findings(text, 'Pod', use)[0]?.message).toContain(fix);
  });
});
