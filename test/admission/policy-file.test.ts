import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { STANDARD_POLICY } from '../../src/admission/policy.ts';
import { loadPolicy } from '../../src/cli/policy-flags.ts';
import { hookActionWith } from '../../src/kinds/hook-action/example.ts';
import { stage, stagePatching } from '../../src/kinds/stage/example.ts';
import { defaultsOf, findingsOf, policyFrom } from '../support/review.ts';
import { ROOT, stagedoor } from '../support/stagedoor.ts';
import { temporaryFolder } from '../support/tether.ts';

const under = (text: string) => ({ policy: policyFrom(text) });

describe('each key', () => {
  it.each([
    ['warn', ['warn spec.weight stage/negative']],
    ['deny', ['deny spec.weight stage/negative']],
    ['off', []],
    ['"off"', []],
  ])('rules: %s', (level, findings) => {
    expect(findingsOf(stage({ weight: -1 }), under(`rules: {stage/negative: ${level}}`))).toEqual(findings);
  });

  it('rules: makes a warning refuse', () => {
    const findings = findingsOf(stage({ selector: null }), under('rules: {stage/no-selector: deny}'));
    expect(findings).toEqual(['deny spec.selector stage/no-selector']);
  });

  it('defaults', () => {
    const policy = under('defaults: {stage/weight: off, stage/patch-type: on}');
    expect(defaultsOf(stagePatching({}))).toEqual({ '/spec/weight': 0 });
    expect(defaultsOf(stagePatching({}), policy)).toEqual({ '/spec/steps/0/patch/type': 'strategic' });
  });

  it('hookActionTimeoutSeconds', () => {
    const policy = under('hookActionTimeoutSeconds: 30');
    expect(defaultsOf(hookActionWith())).toEqual({});
    expect(defaultsOf(hookActionWith(), policy)).toEqual({ '/timeoutSeconds': 30 });
    expect(defaultsOf(hookActionWith({ timeoutSeconds: 0 }), policy)).toEqual({});
  });

  it('templateFunctions', () => {
    const object = stagePatching({ template: 'reason: {{ NodeZone .spec.nodeName }}' });
    expect(findingsOf(object)).toEqual(['deny spec.steps[0].patch.template stage/template']);
    expect(findingsOf(object, under('templateFunctions: [NodeZone]'))).toEqual([]);
  });

  it.each(['0.7', '"0.7"', 'v0.7', 'v0.7.0', '0.7.1'])('kwokVersion: %s', (text) => {
    expect(policyFrom(`kwokVersion: ${text}`).kwokVersion).toBe('0.7');
  });

  it('kwokServiceAccount', () => {
    expect(policyFrom('kwokServiceAccount: sim/kwok').kwokServiceAccount).toEqual({
      namespace: 'sim',
      name: 'kwok',
    });
  });
});

it.each(['', '# nothing yet\n', 'rules:\ndefaults:\n', '---\n{}\n---\n'])('%j changes nothing', (text) => {
  expect(policyFrom(text)).toEqual(STANDARD_POLICY);
});

it.each([
  ['rule: {}', 'unknown key "rule"; did you mean rules?'],
  ['constructor: 1', 'unknown key "constructor"; use rules, defaults'],
  ['rules: {stage/negtive: off}', 'unknown rule "stage/negtive"; did you mean stage/negative?'],
  ['rules: {negative: off}', 'did you mean stage/negative?'],
  ['rules: {stage/jq: error}', 'rules.stage/jq is "error"; write deny, warn or off'],
  ['rules: [stage/jq]', 'rules is a list; write a map'],
  ['defaults: {stage/patch-types: on}', 'did you mean stage/patch-type?'],
  ['defaults: {stage/weight: 0}', 'is 0; write true or false'],
  ['hookActionTimeoutSeconds: 30s', 'is "30s"; write a whole number'],
  ['hookActionTimeoutSeconds: -1', 'is -1; write a whole number'],
  ['templateFunctions: [a-b]', 'templateFunctions[0] is "a-b"'],
  ['kwokServiceAccount: kwok', 'write namespace/name'],
  ['kwokVersion: 0.4', 'kwokVersion is 0.4; write 0.5, 0.6, 0.7 or 0.8'],
  ['kwokVersion: [0.7]', 'kwokVersion is a list; write 0.5'],
  ['rules: {object/too-costly: off}', 'object/too-costly cannot be changed'],
  ['exemptions: [{name: a, rules: {stage/author-rights: warn}}]', 'stage/author-rights allows no exemption'],
  [
    'exemptions: [{name: a, rules: {stage/jq: deny}}]',
    'exemptions[0].rules.stage/jq is "deny"; write warn or off',
  ],
  ['exemptions: [{name: a, rules: {stage/jqq: off}}]', 'exemptions[0].rules: unknown rule "stage/jqq"'],
  ['exemptions: [{name: a, rules: [stage/jq]}]', 'exemptions[0].rules is a list; write a map'],
  ['exemptions: [{nmae: a, rules: {}}]', 'exemptions[0]: unknown key "nmae"; did you mean name?'],
  ['exemptions: [{kind: stage, rules: {}}]', 'is "stage"; write Stage, ExecutionHook, HookAction or Node'],
  ['exemptions: [{name: "*-old", rules: {}}]', 'write a name, or the start of one'],
  ['exemptions: [{name: a}]', 'exemptions[0].rules is missing'],
  ['exemptions: [{rules: {}}]', 'give it a kind, a namespace or a name'],
  [' rules: {}\ndefaults: {}', 'line 2, column 1'],
  ['- rules', 'it must be a map'],
  ['rules: {}\nrules: {}', 'line 2, column 1'],
  ['rules: {}\n---\ndefaults: {}', 'line 3, column 1: a second document'],
])('refuses %j', (text, message) => {
  expect(() => policyFrom(text)).toThrow(message);
});

describe('as a file', () => {
  const file = path.join(temporaryFolder().path, 'policy.yaml');
  const page = fs.readFileSync(path.join(ROOT, 'docs/policy.md'), 'utf8');
  const [, documented] = /```yaml\n([^`]*)```/.exec(page)!;

  it.each([
    ['CRLF and a byte order mark', `\ufeff${documented.replaceAll('\n', '\r\n')}`],
    ['CR', documented.replaceAll('\n', '\r')],
    ['UTF-16', Buffer.from(`\ufeff${documented}`, 'utf16le')],
  ])("reads the manual's example, saved with %s", async (_, content) => {
    fs.writeFileSync(file, content);
    const policy = await loadPolicy({ policy: file });
    expect(policy).toEqual(policyFrom(documented));
    expect(policy.templateFunctions).toContain('NodeZone');
  });

  it('gives way to --kwok-version', async () => {
    fs.writeFileSync(file, 'kwokVersion: 0.6');
    expect((await loadPolicy({ policy: file })).kwokVersion).toBe('0.6');
    expect((await loadPolicy({ policy: file, kwokVersion: '0.7' })).kwokVersion).toBe('0.7');
  });

  it('is refused past its limit', async () => {
    fs.writeFileSync(file, '#'.repeat(70_000));
    await expect(loadPolicy({ policy: file })).rejects.toThrow('larger than the limit of 64 KiB');
  });

  it('stops start-up with a typo in it', async () => {
    fs.writeFileSync(file, 'rulez: {}');
    expect(await stagedoor(['serve', `--policy=${file}`])).toMatchObject({
      status: 2,
      stderr: `error: policy file ${file}: unknown key "rulez"; did you mean rules?\n`,
    });
  });
});
