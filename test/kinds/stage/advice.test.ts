// Each test follows the words of a message, and then plays the Stage.
import { expect, it } from 'vitest';
import { after, checked, POD, simulated, stage, when, writes } from '../../simulator/simulating.ts';

const PENDING = when('.status.phase', 'Pending');
const OBJECT = {
  ...POD,
  metadata: { name: 'web', annotations: { seconds: '2', seen: '1' } },
  spec: {
    containers: ['app', 'side'].map((name) => ({
      name,
      image: 'a',
      resources: { limits: { cpu: '1' }, requests: { cpu: '1' } },
    })),
  },
};

const running = (lines: string) => stage('run', { ...PENDING, ...writes(`phase: Running\n${lines}`) });
const patching = (...patches: object[]) =>
  stage('run', { ...PENDING, steps: [...patches, inStatus('phase: Running')].map((patch) => ({ patch })) });
const inStatus = (template: string, type?: string) => ({
  subresource: 'status',
  root: 'status',
  type,
  template,
});
const inMetadata = (template: string) => ({ root: 'metadata', template });

/** What the first group of `pattern` takes from the only message about the Stage. */
async function adviceOn(mistaken: object, pattern: RegExp): Promise<string> {
  const { findings } = await checked([mistaken]);
  expect(findings.map(({ message }) => message)).toEqual([expect.stringMatching(pattern)]);
  return pattern.exec(findings[0].message)![1];
}

async function played(stages: object[], object: object = OBJECT) {
  const { findings, runs } = await simulated(stages, [object]);
  expect(findings).toEqual([]);
  expect(runs).toMatchObject([{ end: 'settled' }]);
  expect(runs[0].plays).toHaveLength(stages.length);
  return runs[0];
}

it.each([
  ['tonumber', '2s'],
  ['tonumber * 1000', '2s'],
  ['1000 * tonumber | floor', '2s'],
  ['tonumber * 60 * 1000', '2m'],
  ['tonumber * 1000 * 1000 * 1000', '2s'],
])('gives the delay %s the unit that makes it %s', async (code, time) => {
  const waiting = (rest: string) =>
    stage('run', {
      ...PENDING,
      ...writes('phase: Running'),
      delay: { durationFrom: { expressionFrom: `.metadata.annotations.seconds | ${rest}` } },
    });
  const unit = await adviceOn(waiting(code), /add (\| "\S+")/);
  const fixed = stage('run', {
    ...PENDING,
    ...writes('phase: Running'),
    ...after(time === '2s' ? 2000 : 120_000),
  });
  expect((await played([waiting(`${code} ${unit}`)])).plays).toEqual((await played([fixed])).plays);
});

it.each([
  ['.status.observedGeneration', { ...OBJECT, status: { observedGeneration: 1 } }],
  ['.metadata.annotations.seen', OBJECT],
])('compares %s with a path in values', async (key, object) => {
  const selecting = (...term: [string, string]) => {
    const matchExpressions = [when(...term), PENDING].flatMap(({ selector }) => selector.matchExpressions);
    return stage('run', { selector: { matchExpressions }, steps: [{ delete: true }] });
  };
  const meant = await adviceOn(
    selecting(key, '.metadata.generation'),
    /write key: '(.*)' with In \["true"\]/,
  );
  const { runs } = await simulated([selecting(meant, 'true')], [object]);
  expect(runs).toMatchObject([{ end: 'deleted' }]);
});

const statuses = (lines: string) =>
  running(`containerStatuses:\n{{ range .spec.containers }}\n- name: {{ .name }}\n  ${lines}\n{{ end }}`);

it.each([
  ['resources: {{ % }}', 'toYaml .resources'],
  ['resources: {{ % }}', 'YAML .resources'],
  ['resources: {{ % }}', 'YAML .resources 1'],
  ['resources:\n    {{ % }}', '.resources | toYaml'],
  ['resources:\n    {{ % }}', 'YAML .resources'],
])('works out the depth in %j for %s', async (lines, call) => {
  const meant = await adviceOn(statuses(lines.replace('%', call)), /write (YAML .*)/);
  const { final } = await played([statuses(lines.replace('%', meant))]);
  expect(final.status.containerStatuses[1].resources).toEqual(OBJECT.spec.containers[1].resources);
});

it('blames the trim marker for joined lines', async () => {
  const ranging = (end: string) =>
    running(
      `containerStatuses:\n{{- range .spec.containers ${end}\n- name: {{ .name }}\n  ready: true\n{{- end }}`,
    );
  const meant = await adviceOn(ranging('-}}'), /"-}}" trims .*; write "(.*)"/);
  expect((await played([ranging(meant)])).final.status.containerStatuses).toHaveLength(2);
});

it.each([
  ['', '- name: {{ .name }}\n  ready: true'],
  ['', '- name: {{ .name }}'],
  ['reason: Started\n', '- name: {{ .name }}\n  ready: true'],
])('names the key above a list, after %j', async (above, item) => {
  const listing = (key: string) =>
    patching(inStatus(`${above}${key}\n{{ range .spec.containers }}\n${item}\n{{ end }}`));
  const key = await adviceOn(listing(''), /write "(\w+:)" above the list/);
  expect((await played([listing(key)])).final.status.containerStatuses).toHaveLength(2);
});

it("corrects a whole path in Go's spelling", async () => {
  const meant = await adviceOn(running('reason: {{ .Status.QOSClass }}'), /write (\S+)$/);
  expect((await played([running(`reason: {{ ${meant} }}`)])).final.status.reason).toBe('Burstable');
});

it.each(['/containerStatuses[0]/ready', '.status.containerStatuses[0].Ready'])(
  'corrects the whole pointer %s',
  async (path) => {
    const readying = (pointer: string) =>
      patching(inStatus(`- {op: add, path: "${pointer}", value: true}`, 'json'));
    const meant = await adviceOn(readying(path), /write (\S+)$/);
    const started = { ...OBJECT, status: { containerStatuses: [{ name: 'app' }] } };
    expect((await played([readying(meant)], started)).final.status.containerStatuses[0].ready).toBe(true);
  },
);

it('drops the step that repeats the way to a condition', async () => {
  const selecting = (path: string) =>
    stage('run', {
      ...when(`.status.conditions[] | select(${path} == "Ready") | .status`, 'True'),
      ...writes('conditions: [{type: Ready, status: "False"}]'),
    });
  const meant = await adviceOn(selecting('.status.type'), /write (\S+)$/);
  await played([selecting(meant)], {
    ...OBJECT,
    status: { conditions: [{ type: 'Ready', status: 'True' }] },
  });
});

it('quotes JSON for an annotation', async () => {
  const noting = (pipe: string) =>
    patching(inMetadata(`annotations:\n  first: {{ toJson (first .spec.containers).resources ${pipe}}}`));
  const name = await adviceOn(noting(''), /pipe it through (\w+)/);
  const { runs } = await simulated([noting(`| ${name}`)], [OBJECT]);
  expect(JSON.parse(runs[0].final.metadata.annotations.first)).toEqual(OBJECT.spec.containers[0].resources);
});

it.each(['.status.podIP', '.status.podIP | default ""'])(
  'moves a step that reads %s from an earlier one',
  async (read) => {
    const [write, copy] = [
      inStatus('podIP: 10.0.0.7'),
      inMetadata(`annotations: {address: "{{ ${read} }}"}`),
    ];
    await adviceOn(patching(write, copy), /(move this step to a Stage that selects on that field)/);
    const matchExpressions = [
      { key: '.status.podIP', operator: 'Exists' },
      { key: '.metadata.annotations.address', operator: 'DoesNotExist' },
    ];
    const { runs } = await simulated(
      [patching(write), stage('copy', { selector: { matchExpressions }, steps: [{ patch: copy }] })],
      [OBJECT],
    );
    expect(runs.map(({ final }) => final.metadata.annotations.address)).toEqual(['10.0.0.7']);
  },
);

it('offers no default for what an earlier step writes', async () => {
  const early = patching(
    inStatus('podIP: 10.0.0.7'),
    inMetadata('annotations: {address: "{{ .status.podIP }}"}'),
  );
  expect((await simulated([early], [OBJECT])).own).toMatchObject([
    { message: expect.stringContaining('; if an earlier step writes it, move this step to a later Stage') },
  ]);
});
