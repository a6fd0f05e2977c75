// Files as repositories really hold them.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { STANDARD_POLICY as policy } from '../../src/admission/policy.ts';
import { hook } from '../../src/kinds/execution-hook/example.ts';
import { hookActionWith } from '../../src/kinds/hook-action/example.ts';
import { check } from '../../src/offline/check/check.ts';
import { inputsAt } from '../../src/offline/input/files.ts';
import { policyFrom } from '../support/review.ts';
import { temporaryFolder } from '../support/tether.ts';
import { brief, briefOf, findingsIn, HEAD, STAGE } from './checking.ts';

const root = fs.realpathSync(temporaryFolder().path);

function folderOf(files) {
  const folder = fs.mkdtempSync(path.join(root, 'repository-'));
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
  return folder;
}

async function outcomesAt(...paths) {
  const outcomes = [];
  for await (const outcome of check(inputsAt(paths), { policy })) outcomes.push(outcome);
  return outcomes;
}

const rulesIn = async (text) => (await findingsIn(text)).map(({ finding }) => finding.rule.id);
const messagesIn = async (text) => (await findingsIn(text)).map(({ finding }) => finding.message);
const configMap = (data, options = {}) => stringify({ apiVersion: 'v1', kind: 'ConfigMap', data }, options);

it.each([
  ['bad-name', '4:9 error file/name', 'lower-case'],
  ['no-name', '3:1 error file/name', 'is required'],
  ['condition-value-bool', '11:16 error object/type', 'write "True"'],
  ['finalizers-as-list', '12:5 error object/type', 'add, remove or empty'],
  ['label-with-dash', '9:29 error stage/jq-key-with-dash', '["tier-type"]'],
  ['resource-ref-apiversion', '6:17 warning object/unknown-field', 'write "apiGroup: shop.example.com/v1"'],
  ['helm-escaped-template', '14:7 warning file/helm-template', 'was not checked'],
  ['heredoc-script', '1:1 error file/syntax', 'shell script'],
  ['nbsp-after-colon', '1:12 error file/syntax', 'no-break space (U+00A0)'],
  ['kwokctl-config', '6:7 warning file/config-built-in-stages', 'no Node gets ready'],
  ['no-api-group', '10:3 warning file/config-api-group', 'write "apiGroup: v1"'],
  ['stage-in-configmap', '15:17 error stage/jq', 'outage'],
  ['stage-in-configmap', '19:21 error stage/template', 'nope'],
])('%s has %s', async (name, expected, words) => {
  const outcomes = await outcomesAt(path.join(import.meta.dirname, 'fixtures', `${name}.yaml`));
  expect(outcomes.find((outcome) => briefOf(outcome) === expected)?.finding.message).toContain(words);
});

describe('a file that cannot be parsed', () => {
  const BROKEN = 'metadata:\n  name: {{ .Release.Name }}-a\n';
  const typed = (apiVersion, kind, rest = BROKEN) => `apiVersion: ${apiVersion}\nkind: ${kind}\n${rest}`;
  const KWOK = 'kwok.x-k8s.io/v1alpha1';

  it.each([
    ['a Helm template', typed('v1', 'Service')],
    ['no manifest', '{"a": 1 "b": 2}'],
    ['past a limit', '['.repeat(1000)],
    ["another project's Stage", typed('kargo.akuity.io/v1alpha1', 'Stage')],
    ["another kind of KWOK's", typed(KWOK, 'Metric')],
    [
      'a role for Stages',
      typed('rbac.authorization.k8s.io/v1', 'Role', `${BROKEN}apiGroups: [kwok.x-k8s.io]`),
    ],
    ['a Stage only in a comment', `# apiVersion: ${KWOK}\n# kind: Stage\n${BROKEN}`],
    ['a template for fake Nodes', typed('v1', 'Node')],
    ['a reference to a Node', typed('v1', 'Event', 'involvedObject: {kind: Node')],
  ])('is skipped if it is %s, with a note only where it was named', async (_, text) => {
    const folder = folderOf({ 'a.yaml': text });
    expect((await outcomesAt(folder)).map(briefOf)).toEqual(['skipped']);
    expect((await outcomesAt(path.join(folder, 'a.yaml'))).map(briefOf)).toEqual([
      expect.stringContaining('could not be parsed'),
      'skipped',
    ]);
  });

  it.each([
    ['a Stage', typed(KWOK, 'Stage')],
    ['a HookAction', typed('apps.k8s.io/v1alpha1', 'HookAction')],
    ['a misspelt kind', typed('kwok.x-k8s.io/v1', 'stgae')],
    ['a kind from a template', typed(KWOK, '{{ .kind }}')],
    ['a version from a template', typed('{{ .version }}', 'Stage')],
    ['no colon after kind', `apiVersion: ${KWOK}\nkind Stage\n${BROKEN}`],
    ['JSON that is cut short', `{"apiVersion":"${KWOK}","kind":"StageList","items":[`],
    ['a Stage in a ConfigMap', typed('v1', 'ConfigMap', `${BROKEN}data: {a: ${JSON.stringify(STAGE)}}`)],
    ['a Stage in UTF-16 with no byte order mark', Buffer.from(STAGE, 'utf16le')],
    ['a Stage in another document', `a: [\n---\n${STAGE}`],
    ['a Node', typed('v1', 'Node', 'spec: [')],
    ['a template for a Node with a config source', typed('v1', 'Node', `${BROKEN}spec: {configSource: {}}`)],
  ])('is an error if it shows %s', async (_, text) => {
    const [first] = await outcomesAt(folderOf({ 'a.yaml': text }));
    expect(briefOf(first)).toMatch(/error file\/(syntax|helm-template)/);
  });
});

it.each([
  ['NODE_NAME', 'warning'],
  ['node-${i}', 'warning'],
  ['Node_1', 'error'],
])('gives the Node named %s a %s', async (name, level) => {
  const findings = await findingsIn(stringify({ apiVersion: 'v1', kind: 'Node', metadata: { name } }));
  expect(findings).toMatchObject([{ level, finding: { rule: { id: 'file/name' } } }]);
});

it.each([
  ['fsfreez', [{ name: 'fsfreeze', namespace: 'default' }], 1],
  ['fs-freeze', [{ name: 'fsfreeze' }], 1],
  ['fsfreez', [{ name: 'fsfreeze' }, { name: 'fsfreez' }], 0],
  ['fsfreez', [{ name: 'fsfreeze', namespace: 'other' }], 0],
  ['unfreeze', [{ name: 'freeze' }], 0],
  ['flush-2', [{ name: 'flush-1' }], 0],
])('compares the actionName %s with %j in a later file', async (actionName, actions, count) => {
  const later = actions.map((metadata) => stringify(hookActionWith({ metadata }))).join('---\n');
  const outcomes = await outcomesAt(folderOf({ 'a.yaml': stringify(hook({ actionName })), 'b.yaml': later }));
  expect(outcomes.flatMap(({ finding }) => finding?.rule.id ?? [])).toEqual(
    Array(count).fill('file/action-name'),
  );
});

describe('a ConfigMap', () => {
  const inner = `${STAGE.replace('kind: Pod', 'apiGroup: v1, kind: Pod')}  weightFrom: {expressionFrom: '"é''" | nope'}\n`;

  it.each(['BLOCK_LITERAL', 'BLOCK_FOLDED', 'QUOTE_DOUBLE', 'QUOTE_SINGLE'])(
    'has positions inside a %s string',
    async (style) => {
      const findings = await findingsIn(
        configMap({ config: inner }, { defaultStringType: style, defaultKeyType: 'PLAIN' }),
      );
      expect(findings.map(({ location }) => location.after)).toEqual([expect.stringMatching(/^nope/)]);
    },
  );

  it('has its syntax errors placed too', async () => {
    expect(await brief(configMap({ 'a.yaml': `${HEAD}spec:\n\tweight: 1\n` }))).toEqual([
      '9:5 error file/syntax',
    ]);
  });

  it('gets a note where a Stage is only part of some other text', async () => {
    const script = `kubectl apply -f - <<EOF\n${STAGE}EOF\n`;
    expect(await brief(configMap({ 'run.sh': script }))).toEqual([
      expect.stringContaining('was not checked'),
      'skipped',
    ]);
  });

  it('is skipped if it holds no Stage', async () => {
    expect(await brief(configMap({ 'a.yaml': 'a: [' }))).toEqual(['skipped']);
  });
});

describe('a config file', () => {
  const config = (kind, options = '{}') =>
    `apiVersion: config.kwok.x-k8s.io/v1alpha1\nkind: ${kind}\noptions: ${options}\n`;
  const aimedAt = (resourceRef) => STAGE.replace('kind: Pod', resourceRef);
  const [pod, node] = [aimedAt('apiGroup: v1, kind: Pod'), aimedAt('apiGroup: v1, kind: Node')];

  it.each([
    ['its settings last', [STAGE, config('KwokConfiguration')], ['file/config-api-group']],
    ['a ConfigMap around it', [configMap({ 'kwok.yaml': STAGE })], ['file/config-api-group']],
    ['a kind that has no controller of its own', [config('KwokConfiguration'), aimedAt('kind: Service')], []],
    [
      'names that no cluster would take',
      [config('KwokConfiguration'), pod, pod, pod.replace('example', 'A_b')],
      [],
    ],
    ['only Node Stages', [config('KwokctlConfiguration'), node, node], ['file/config-built-in-stages']],
    ['Stages for both', [config('KwokctlConfiguration'), node, pod], []],
    ['Stages from the cluster', [config('KwokctlConfiguration', '{enableCRDs: [Stage]}'), pod], []],
  ])('with %s', async (_, documents, rules) => {
    expect(await rulesIn(documents.join('---\n'))).toEqual(rules);
  });
});

describe('names', () => {
  const action = (metadata) =>
    `{apiVersion: apps.k8s.io/v1alpha1, kind: HookAction, metadata: {${metadata}}, action: {exec: {command: [a]}}}\n`;

  it.each([
    [['generateName: a-'], []],
    [['generateName: A-'], ['file/name']],
    [['name: ""'], ['file/name']],
    [['name: 1'], ['object/type']],
    [['name: a, namespace: b', 'name: a, namespace: c'], []],
    [['name: a', 'name: b', 'name: a'], ['file/repeated-name']],
  ])('%j', async (names, rules) => {
    expect(await rulesIn(names.map(action).join('---\n'))).toEqual(rules);
  });
});

describe('a template that is escaped for Helm', () => {
  const withTemplate = (text) =>
    `${HEAD}spec:\n  resourceRef: {kind: Pod}\n  selector: {}\n  next:\n    statusTemplate: |\n      ${text}\n`;

  it.each(['{{`reason: {{ .a }}`}}', 'reason: {{ "{{" }} .a {{ "}}" }}', 'reason: {{ printf "{{ .a }}" }}'])(
    'does not count as checked: %s',
    async (text) => {
      expect(await brief(withTemplate(text))).toEqual([
        expect.stringContaining('warning file/helm-template'),
        'skipped',
      ]);
    },
  );

  it('leaves the other fields to be judged', async () => {
    const text = `${withTemplate('{{ `phase: {{ .a }}` }}')}  weight: -1\n`;
    expect(await rulesIn(text)).toEqual(['file/helm-template', 'stage/negative']);
  });

  it("is not mistaken for one of KWOK's that prints braces", async () => {
    expect(await brief(withTemplate('reason: "{{ "{{" }} {{ .metadata.name }}"'))).toEqual(['checked']);
  });
});

it.each([
  ['indents with no-break spaces', STAGE.replace(/^ {2}/gm, '\xa0\xa0'), '5:1', 'U+00A0'],
  ['has one after a colon', STAGE.replace('selector: ', 'selector:\xa0'), '6:12', 'U+00A0'],
  [
    'has one in the only entry of a map',
    `${STAGE}  delay:\n    durationMilliseconds:\u202f1\n`,
    '9:26',
    'U+202F',
  ],
  ['has a fence', `\`\`\`yaml\n${STAGE}---\n${STAGE}\`\`\`\n`, '1:1', 'Markdown'],
  ['is a page of Markdown', `# Title\n\nRun this:\n\n\`\`\`\n${STAGE}\`\`\`\n`, '5:1', 'Markdown'],
  ['is a script', `#!/bin/sh\nset -e\nkubectl apply -f - <<'END'\n${STAGE}END\n`, '1:1', 'shell script'],
  ['starts with a // comment', `// a Stage\n${STAGE}`, '1:1', '"//" starts no comment'],
  ['has a // comment in JSON', '{\n  "a": "http://b", // c\n  "d": 1\n}', '2:20', '"//" starts no comment'],
  ['has a // comment that reads as a key', `${STAGE}  // weight: 1\n`, '8:3', '"//" starts no comment'],
  ['has both, and another mistake', 'a: "b\xa0// c"\nd: e: f\n', '2:5', 'put it in quotes'],
  ['has its first line indented', ` ${STAGE}`, '2:1', 'ignored from here on'],
])('names the cause where a file %s', async (_, text, place, words) => {
  const findings = await findingsIn(text.includes('Stage') ? text : `${text}\n---\n${STAGE}`);
  expect(
    findings.map(({ location, finding }) => [`${location.line}:${location.column}`, finding.message]),
  ).toEqual([[place, expect.stringContaining(words)]]);
});

it('only warns of text after an object that kubectl applies', async () => {
  expect(await brief(`${STAGE.replace(/^(?=.)/gm, '  ')}status: {}\n`)).toEqual([
    '8:1 warning file/syntax',
    'checked',
  ]);
});

it('leaves a no-break space in a text alone', async () => {
  expect(await brief(STAGE.replace('example', 'example, annotations: {a: Note:\xa0b}'))).toEqual(['checked']);
});

it.each([
  ['  statusTemplate: a\n', 'it belongs under next'],
  ['  delay:\n    weight: 1\n', 'it belongs one level up'],
])('says where a misplaced field belongs', async (lines, advice) => {
  expect(await messagesIn(STAGE + lines)).toEqual([expect.stringContaining(advice)]);
});

describe('a kustomize patch', () => {
  const PATCH = `${HEAD}spec: {weight: 1}\n`;
  const skipped = [expect.stringContaining('lists it as a patch'), 'skipped'];

  it.each([
    'patches: [{path: more/patch.yaml, target: {kind: Stage}}]',
    'patches: [more/patch.yaml]',
    'patchesStrategicMerge: [./more/patch.yaml, "kind: Stage"]',
    'patchesJson6902: [{path: more/patch.yaml}]',
    'transformers: [transformer.yaml]',
    'transformers: ["{kind: PatchStrategicMergeTransformer, paths: [more/patch.yaml]}"]',
  ])('is skipped when named alone, under %s', async (kustomization) => {
    const transformer = '{kind: PatchTransformer, path: more/patch.yaml}';
    const folder = folderOf({
      Kustomization: kustomization,
      'transformer.yaml': transformer,
      'more/patch.yaml': PATCH,
    });
    expect((await outcomesAt(path.join(folder, 'more/patch.yaml'))).map(briefOf)).toEqual(skipped);
  });

  it('is skipped in a folder, while a resource is checked', async () => {
    const kustomization = 'resources: [stage.yaml]\npatches: [{path: ../a.yaml}]';
    const folder = folderOf({ 'a.yaml': PATCH, 'b/kustomization.yml': kustomization, 'b/stage.yaml': STAGE });
    expect((await outcomesAt(folder)).map(briefOf)).toEqual([...skipped, 'skipped', 'checked']);
  });
});

it.each([
  [['charts'], ['a.yaml', 'b/a.yaml', 'b/c.json']],
  [['a.yaml', '*.json'], ['b/charts/d.yaml']],
  [['b/*.yaml'], ['a.yaml', 'b/c.json', 'b/charts/d.yaml']],
  [['./b/'], ['a.yaml']],
  [[path.basename(root)], ['a.yaml', 'b/a.yaml', 'b/c.json', 'b/charts/d.yaml']],
])('leaves out %j', (globs, left) => {
  const folder = folderOf({ 'a.yaml': '', 'b/a.yaml': '', 'b/c.json': '', 'b/charts/d.yaml': '' });
  expect(inputsAt([folder], globs).map(({ realPath }) => path.relative(folder, realPath))).toEqual(left);
});

describe('a CRD among the files', () => {
  const status = { type: 'object', properties: { phase: { type: 'string' } } };
  const version = { name: 'v1', schema: { openAPIV3Schema: { type: 'object', properties: { status } } } };
  const crd = stringify({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    spec: { group: 'example.com', names: { kind: 'Widget', plural: 'widgets' }, versions: [version] },
  });
  const stage = STAGE.replace('kind: Pod', 'apiGroup: example.com/v1, kind: Widget').replace(
    'selector: {}',
    'selector: {matchExpressions: [{key: .status.phaze, operator: Exists}]}',
  );

  it.each([
    ['is needed', { 'a.yaml': stage }, 0],
    ['may come later in the file', { 'a.yaml': `${stage}---\n${crd}` }, 1],
    ['may come in a later file', { 'a.yaml': stage, 'z.yaml': crd }, 1],
  ])('%s', async (_, files, count) => {
    const findings = (await outcomesAt(folderOf(files))).filter(({ type }) => type === 'finding');
    expect(findings.map(({ finding }) => finding.message)).toEqual(
      Array(count).fill(expect.stringContaining('phase')),
    );
  });
});

it('lets the annotation and exemptions lower the rules about files', async () => {
  const ignoring = (rules) =>
    STAGE.replace('example', `a_b, annotations: {stagedoor.internal/ignore: "${rules}"}`);
  expect(await rulesIn(`${ignoring('object/unknown-field, file/name')}  wieght: 1\n`)).toEqual(['file/name']);
  const exempting = policyFrom('exemptions: [{kind: Stage, name: "a*", rules: {file/name: off}}]');
  expect(await brief(ignoring(''), exempting)).toEqual(['checked']);
});
