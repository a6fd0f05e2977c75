import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { hookReporting } from '../../src/kinds/execution-hook/example.ts';
import { stage, stagePatching } from '../../src/kinds/stage/example.ts';
import { MAX_VALUES } from '../../src/languages/yaml/builder.ts';
import { policyFrom } from '../support/review.ts';
import { brief, findingsIn, HEAD, outcomesOf, STAGE } from './checking.ts';

const BAD = JSON.stringify(stage({ weight: -1 }));
const rules = async (text) => (await brief(text)).map((line) => line.split(' ').at(-1));

describe('where a finding points', () => {
  it.each([
    ['a value', '  weight: -1\n', '8:11 error stage/negative'],
    ['an unknown key', '  wieght: 1\n', '8:3 warning object/unknown-field'],
    ['the second of two keys', '  weight: 1\n  weight: 2\n', '9:3 warning file/repeated-key'],
    ['the key of a collection', '  weight:\n    - 1\n', '8:3 error object/type'],
    ['a merged value', '  <<: {weight: -1}\n', '8:16 error stage/negative'],
  ])('at %s', async (_, lines, finding) => {
    expect(await brief(STAGE + lines)).toEqual([finding, 'checked']);
  });

  it('at the nearest key above an absent field', async () => {
    expect(await brief(STAGE.replace('kind: Pod', ''))).toEqual(['5:3 error stage/resource-ref', 'checked']);
  });

  it('at the mistake inside a template, however the template is written', async () => {
    const filler = fc.string({ unit: fc.constantFrom(...'ab \n\t\'"\\#:é😀\u00a0\u0007'), maxLength: 40 });
    const style = fc.constantFrom('PLAIN', 'QUOTE_SINGLE', 'QUOTE_DOUBLE', 'BLOCK_LITERAL', 'BLOCK_FOLDED');
    const property = fc.asyncProperty(
      filler,
      style,
      fc.constantFrom('\n', '\r\n'),
      async (before, style, eol) => {
        const object = stagePatching({ template: `a: 1\n${before}{{ toYaml . }}\n` });
        const options = { defaultStringType: style, defaultKeyType: 'PLAIN', lineWidth: 40 } as const;
        for (const text of [stringify(object, options), JSON.stringify(object, null, 1)]) {
          const [{ location }] = await findingsIn(text.replaceAll('\n', eol));
          expect(text.split('\n')[location!.line - 1].slice(location!.column - 1)).toMatch(/^toYaml/);
        }
      },
    );
    await fc.assert(property, { numRuns: 300 });
  });

  it('just past an expression that ends early', async () => {
    const [{ location }] = await findingsIn(`${STAGE}  weightFrom: {jq: {expression: '.a |'}}\n`);
    expect(location?.after).toBe("'}}");
  });
});

describe('which objects are judged', () => {
  it.each([
    ['', []],
    ['---\n# nothing\n---\n~\n---\n', []],
    [
      `apiVersion: v1\nkind: Pod\n---\njust text\n---\n- 1\n---\n${STAGE}`,
      ['skipped', 'skipped', 'skipped', 'checked'],
    ],
    [
      `${BAD}${BAD.replace('example', 'b')}\n---\n${STAGE.replace('example', 'c')}`,
      ['stage/negative', 'checked', 'stage/negative', 'checked', 'checked'],
    ],
    [
      `{kind: List, items: [{kind: List, items: [${BAD}]}, {kind: Pod}]}`,
      ['stage/negative', 'checked', 'skipped'],
    ],
    [
      '{apiVersion: v1, kind: NodeList, items: [{metadata: {name: a}, spec: {configSource: {}}}]}',
      ['node/config-source', 'checked'],
    ],
    [`[${BAD}]`, ['file/syntax']],
    [`a: [\n---\n${BAD}`, ['file/syntax', 'stage/negative', 'checked']],
  ])('%j', async (text, expected) => {
    expect(await rules(text)).toEqual(expected);
  });

  const typed = (type) => `{${type}, spec: {selector: {}}}`;
  it.each([
    ['apiVersion: kwok.x-k8s.io/v1alpha1, kind: stage', 'kind: Stage'],
    ['apiVersion: kwok.x-k8s.io/v1alpha1, kind: Satge', 'kind: Stage'],
    ['apiVersion: kwok.x-k8s.io/v1alpha1, kind: Ｓｔａｇｅ', 'kind: Stage'],
    ['apiVersion: kwok.x-k8s.io/v1alpha1, Kind: Stage', 'kind: Stage'],
    ['apiVersion: apps.k8s.io/v1alpha1, kind: ExecutionHooks', 'kind: ExecutionHook'],
    ['apiVersion: kwok.x-k8s.io/v1beta1, kind: Stage', 'apiVersion: kwok.x-k8s.io/v1alpha1'],
    ['apiVersion: config.kwok.x-k8s.io/v1alpha1, kind: Stage', 'apiVersion: kwok.x-k8s.io/v1alpha1'],
    ['apiVersion: kwork.x-k8s.io/v1alpha1, kind: Stage', 'apiVersion: kwok.x-k8s.io/v1alpha1'],
    ['apiversion: kwok.x-k8s.io/v1alpha1, kind: Stage', 'apiVersion: kwok.x-k8s.io/v1alpha1'],
    ['apiVersion: apps/v1, kind: HookAction', 'apiVersion: apps.k8s.io/v1alpha1'],
    ['apiVersion: core/v1, kind: Node', 'apiVersion: v1'],
  ])('reports the near miss %s', async (type, fix) => {
    const messages = (await findingsIn(typed(type))).map(({ finding }) => finding.message);
    expect(messages).toEqual([expect.stringContaining(`write "${fix}"`)]);
  });

  it.each([
    'apiVersion: kargo.akuity.io/v1alpha1, kind: Stage',
    'apiVersion: longhorn.io/v1beta2, kind: Node',
    'apiVersion: kwok.x-k8s.io/v1alpha1, kind: Metric',
    'apiVersion: v1, kind: Pod',
    'apiVersion: v1',
  ])('skips %s', async (type) => {
    expect(await brief(typed(type))).toEqual(['skipped']);
  });
});

describe('a Helm template', () => {
  const chart = `{{- if .Values.on }}\n${STAGE}---\n${STAGE}{{- end }}\n`;

  it('is named once', async () => {
    expect(await brief(chart)).toEqual(['1:1 error file/helm-template']);
  });

  it('is a warning where it happens to be YAML', async () => {
    const text = STAGE.replace('example', '"{{ .Release.Name }}"');
    expect(await brief(text)).toEqual(['3:19 warning file/helm-template', 'checked']);
  });

  it("is not mistaken for KWOK's templates, or for a comment", async () => {
    const text = `# {{ .Values.x }}\n${HEAD}spec:\n  next:\n    statusTemplate: |\n      a: 1\n   {{ .spec.Values }}\n`;
    expect(new Set(await rules(text))).toEqual(new Set(['file/syntax']));
  });

  it('is skipped if the policy says so', async () => {
    expect(await brief(chart, policyFrom('rules: {file/helm-template: off}'))).toEqual(['skipped']);
  });
});

it('lets the policy set the rules for files too', async () => {
  const policy = policyFrom('rules: {object/unknown-field: deny, file/near-miss: off}');
  const text = `${STAGE}  wieght: 1\n---\n${STAGE.replace('Stage', 'stage')}`;
  expect(await brief(text, policy)).toEqual(['8:3 error object/unknown-field', 'checked', 'skipped']);
});

it.each([
  ['{"a": 1\n "b": 2}', 'a "," is missing'],
  ['a: b: c', 'put it in quotes'],
  ['a:\n\tb: 1', 'use spaces'],
  ['a: {{ .name }}', 'if this is a template'],
  ['a: *b', 'has no anchor'],
  ['a: &a [*a]', 'inside its own anchor'],
  ['a\0:\0', 'save the file as UTF-8'],
  ['--- {a: 1}', 'move the rest to the next line'],
])('says what is wrong with %j', async (text, message) => {
  expect((await findingsIn(`${text}\n---\n${STAGE}`)).map(({ finding }) => finding.message)).toEqual([
    expect.stringContaining(message),
  ]);
});

describe('limits', () => {
  const laughs = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]\n`);
  it.each([
    ['aliases expand past the limit', () => `k0: &a0 lol\n${laughs.join('')}`],
    ['nested past the limit', () => '['.repeat(100_000)],
    // JSON.parse would take over a gigabyte for this.
    ['nested past the limit', () => `${'{"":'.repeat(10_000_000)}1${'}'.repeat(10_000_000)}`],
    ['nested past the limit', () => `${'- '.repeat(100_000)}x`],
    ['this document is past the limit', () => `[${'1,'.repeat(MAX_VALUES)}]`],
  ])('%s', async (message, text) => {
    expect(await brief(`${text()}\n---\n${STAGE}`)).toEqual([expect.stringContaining(message), 'checked']);
  });

  it('counts the findings that are too many to list', async () => {
    const outcomes = await outcomesOf(`${STAGE}  next: {finalizers: {add: [${'1,'.repeat(1500)}]}}\n`);
    expect(outcomes.at(-1)).toMatchObject({ type: 'checked', unlisted: { errors: 500 } });
  });
});

it('never throws, whatever is done to a file', async () => {
  const bits = fc.constantFrom(
    ...' \n\r\t"\':-#[]{},&*!|>?%\\\ufeff',
    '<<: ',
    '---\n',
    '...\n',
    'items: ',
    '&a ',
    '*a',
  );
  const edits = fc.array(fc.tuple(fc.nat(300), bits, fc.nat(3)), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(fc.constantFrom(STAGE, BAD), edits, async (text, edits) => {
    for (const [at, bit, cut] of edits) text = text.slice(0, at) + bit + text.slice(at + cut);
    for (const { location } of await findingsIn(text)) expect(location?.line).toBeGreaterThan(0);
  });
  await fc.assert(property, { numRuns: 2000 });
});

describe('what the API server takes', () => {
  it.each([
    ['legacy-*', ['checked']],
    ['legacy-', ['stage/negative', 'checked']],
    ['legacy-a*', ['stage/negative', 'checked']],
  ])('matches the exemption %s with a generateName as with the name made from it', async (name, expected) => {
    const policy = policyFrom(`exemptions: [{name: "${name}", rules: {stage/negative: off}}]`);
    const text = JSON.stringify({ ...stage({ weight: -1 }), metadata: { generateName: 'legacy-' } });
    expect((await brief(text, policy)).map((line) => line.split(' ').at(-1))).toEqual(expected);
  });

  it("only warns of a hook's status, which a create drops", async () => {
    const findings = await findingsIn(JSON.stringify(hookReporting({ podName: 'pg-0' })));
    expect(findings).toMatchObject([{ level: 'warning' }]);
  });
});
