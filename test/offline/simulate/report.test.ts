// What a person reads.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import {
  after,
  fileOf,
  POD,
  simulated,
  simulatedText,
  stage,
  when,
  WIDGET,
  writes,
} from '../../simulator/simulating.ts';
import { ROOT, stagedoor } from '../../support/stagedoor.ts';

const EXAMPLES = path.join(ROOT, 'examples/simulate');
const start = (template: string, more = {}) =>
  stage('start', { ...when('.status.phase', 'Pending'), ...writes(template), ...more });

it('has examples that pass check --strict', async () => {
  expect(await stagedoor(['check', '--strict', EXAMPLES])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('5 objects'),
  });
});

it('shows in docs/simulate.md what the command really prints', async () => {
  const page = fs.readFileSync(path.join(ROOT, 'docs/simulate.md'), 'utf8');
  const transcripts = [...page.matchAll(/^\$ stagedoor (.*?)(?: <<'EOF'\n([^]*?)^EOF)?\n([^]*?)^```/gm)];
  expect(transcripts).toHaveLength(5);
  for (const [, line, input, output] of transcripts) {
    const args = line.match(/'[^']*'|\S+/g)!.map((word) => word.replaceAll("'", ''));
    expect((await stagedoor(args, { input })).stdout).toBe(output);
  }
  const { stdout } = await stagedoor([
    'simulate',
    EXAMPLES,
    '--object',
    `${EXAMPLES}/job-pod.yaml`,
    '-o',
    'mermaid',
  ]);
  expect(page).toContain(`\`\`\`mermaid\n${stdout.replace(/^%%.*\n/gm, '')}\`\`\``);
});

describe('a caret', () => {
  const HEAD =
    'apiVersion: kwok.x-k8s.io/v1alpha1\nkind: Stage\nmetadata: {name: start}\nspec:\n  resourceRef: {kind: Pod}\n  selector: {}\n';
  const conditions = (...statuses: string[]) => [
    'conditions:',
    ...statuses.flatMap((status, index) => [`- type: T${index}`, `  status: ${status}`]),
  ];

  it.each([
    [
      'the call that fails',
      ['phase: Running', 'message: {{ index .status.podIPs 0 }}'],
      '10:19',
      'index of nothing',
    ],
    [
      'the value with the wrong type',
      conditions('"True"', 'False'),
      '13:17',
      'is a string, not false; put it in quotes',
    ],
    [
      'the action that wrote it',
      ['startTime: {{ .metadata.name }}'],
      '9:1[89]|9:2[01]',
      'is an RFC 3339 time',
    ],
    ['the field that is dropped', ['phase: Running', 'podIp: 10.0.0.2'], '10:7', 'did you mean podIP?'],
    [
      'the line that is not YAML',
      ['phase: Running', 'message: {{ "a: b" }}'],
      '10:\\d+',
      'its line 2 is `message: a: b`',
    ],
  ])('points at %s', async (_, lines, place, message) => {
    const text = `${HEAD}  next:\n    statusTemplate: |\n${lines.map((line) => `      ${line}\n`).join('')}`;
    const [{ line, column, ...finding }] = (await simulated(text, [POD])).own;
    expect(`${line}:${column}`).toMatch(new RegExp(`^(${place})$`));
    expect(finding.message).toContain(message);
  });
});

it('shows objects that fare the same once, and their finding once', async () => {
  const pods = Array.from({ length: 6 }, (_, index) => ({ ...POD, metadata: { name: `web-${index}` } }));
  const { stdout } = await simulatedText([start('phase: Running\nmessage: {{ .spec.hostname }}')], pods);
  expect(stdout).toMatch(
    /^Pod default\/web-0\n.*web-1\n.*web-2\nand 3 more that fare the same\n {2}0s {2}start/,
  );
  expect(stdout.match(/\[simulate\/placeholder]/g)).toHaveLength(1);
});

it('shortens a long stretch, and says where a branch joins another', async () => {
  const count = stage('count', {
    ...when('.status.message != "30"', 'true'),
    ...after(1000),
    ...writes('message: "{{ add1 .status.message }}"'),
  });
  expect((await simulatedText([count], [POD])).stdout).toContain(
    '  ... 25 more plays of count\n  +1s  count  status.message 29 → 30\n  settled at 30s\n',
  );
  const finish = stage('finish', { ...when('.status.phase', 'Running'), ...writes('phase: Failed') });
  const twin = { ...start('phase: Running'), metadata: { name: 'twin' } };
  expect((await simulatedText([start('phase: Running'), twin, finish], [POD])).stdout).toContain(
    'goes on with finish, as above',
  );
});

describe('a rare branch', () => {
  const stages = (template: string) => [
    start('phase: Succeeded', { weight: 10_000 }),
    stage('rare', { ...when('.status.phase', 'Pending'), weight: 1, ...writes('phase: Running') }),
    stage('later', { ...when('.status.phase', 'Running'), ...writes(template) }),
  ];

  it('is one line', async () => {
    const { stdout } = await simulatedText(stages('phase: Failed'), [POD]);
    expect(stdout).toContain('└─ <0.01%  0s  rare   rare, and ends as settled\n\n');
  });

  it.each([
    ['with --explain', 'phase: Failed', { keepMismatches: true }],
    ['with a finding', 'phase: Failed\nmessage: {{ .spec.hostname }}', {}],
    ['if it is not as expected', 'phase: Failed', { expect: ['.status.phase == "Succeeded"'] }],
  ])('is shown whole %s', async (_, template, options) => {
    expect((await simulatedText(stages(template), [POD], options)).stdout).toMatch(
      /later +status.phase Running/,
    );
  });
});

/** At each of so many steps, one Stage goes on and one stops. */
function ladder(steps: number) {
  return Array.from({ length: steps }, (_, step) => {
    const selector = when('.status.reason // "s0"', `s${step}`);
    return [`s${step + 1}`, `end${step}`].map((to) =>
      stage(`pod-init-container-goes-to-${to}`, {
        ...selector,
        ...after(1000),
        ...writes(
          `reason: ${to}\nmessage: ${to} and a long way after that\nnominatedNodeName: node-of-${to}`,
        ),
      }),
    );
  }).flat();
}

it('keeps a deep tree within 100 columns', async () => {
  const { stdout } = await simulatedText(ladder(7), [POD], { keepMismatches: true });
  expect(stdout).toContain('pod-init-container-goes-to-s7\n');
  expect(stdout.split('\n').filter((line) => line.length > 100)).toEqual([]);
});

it.each([
  ['arrows', ''],
  ['characters', '-x'.repeat(30)],
])("keeps a diagram within Mermaid's limit on %s", async (_, padding) => {
  const count = stage(`count${padding}`, {
    ...after(1000),
    ...writes('message: "{{ add1 .status.message }}"'),
  });
  const pods = Array.from({ length: 10 }, (_, index) => ({ ...POD, status: { message: `${index}` } }));
  const { stdout } = await simulatedText([count], pods, { maxPlays: 60, output: 'mermaid' });
  expect(stdout).toContain('for which Mermaid has no room');
  expect(stdout.match(/-->|-\.->/g)!.length).toBeLessThanOrEqual(500);
  expect(stdout.length).toBeLessThan(50_000);
});

it('has one line for the Stages of other kinds, and each of them in JSON', async () => {
  const node = { apiVersion: 'v1', kind: 'Node' };
  const stages = [
    start('phase: Running'),
    stage('a', {}, node),
    stage('b', {}, node),
    stage('c', {}, WIDGET),
  ];
  expect((await simulatedText(stages, [POD])).stdout.match(/^Never played.*/gm)).toEqual([
    'Never played: 3 Stages of other kinds (Node and Widget)',
  ]);
  expect((await simulated(stages, [POD])).unplayed).toEqual(
    ['a', 'b', 'c'].map((name) => ({
      stage: name,
      why: expect.stringContaining('no object is of its kind'),
    })),
  );
});

it('plays the later of two Stages with one name, and names both files', async () => {
  const paths = [fileOf([start('phase: Running')]), fileOf([start('phase: Failed')])];
  const { stdout, stderr } = await simulatedText([], [POD], { paths });
  const [earlier, later] = paths.map((file) => path.basename(file));
  expect(stdout).toContain('Pending → Failed');
  expect(stderr).toBe(`note: the Stage "start" at ${later}:1:1 replaces the one at ${earlier}:1:1\n`);
});

describe("a user's text", () => {
  const name = 'a\x1b[2J"] --> x\n%%{init: {}}%% <b>`\u202e direction TB';
  const stages = [
    { ...start(`phase: ${JSON.stringify(name)}`), metadata: { name } },
    stage(`${name}2`, when('.spec.nodeName', name)),
  ];
  const pods = [{ ...POD, metadata: { name } }];

  it.each(['text', 'json', 'mermaid'])('cannot steer a terminal in %s', async (format) => {
    const { stdout, stderr } = await simulatedText(stages, pods, {
      keepMismatches: true,
      expect: ['.status.phase | error'],
      output: format,
    });
    expect(stdout).toContain('[2J'.replace('[', format === 'mermaid' ? '#91;' : '['));
    expect((stdout + stderr).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
  });

  it('stays inside its labels and comments in Mermaid', async () => {
    const { stdout } = await simulatedText(stages, pods, { output: 'mermaid' });
    const diagram = stdout.replace(/^%% .*\n/gm, '').replace(/"([^"<>`{}\n]|<br>)*"/g, 'LABEL');
    expect(diagram).toBe(
      'flowchart TD\n  subgraph o0 [LABEL]\n    o0s0([LABEL])\n    o0s0 -->|LABEL| o0s1([LABEL])\n  end\n',
    );
    expect(stdout).not.toMatch(/%%\{|^ .*direction TB/m);
  });
});

it.each([
  ['pod/web-0', '"pod/web-0" is no file; for an object in a cluster, add --cluster'],
  ['pods/web.yaml', 'cannot read pods/web.yaml: no such file or directory'],
])('says only that there is no %s', async (name, message) => {
  expect(await simulatedText([], undefined, { paths: [EXAMPLES], objects: [name] })).toEqual({
    status: 2,
    stderr: `error: ${message}\n`,
    stdout: 'Played 0 of 4 Stages on 0 objects: 0 runs, 0 errors, 0 warnings, 1 failure.\n',
  });
});
