import { describe, expect, it } from 'vitest';
import { describe as describeFinding } from '../../../../src/findings/finding.ts';
import { Path } from '../../../../src/findings/path.ts';
import { stagePatching } from '../../../../src/kinds/stage/example.ts';
import { checkTemplate } from '../../../../src/kinds/stage/template/index.ts';
import { targetOf } from '../../../../src/kwok/target.ts';
import { MAX_PROBLEMS } from '../../../../src/languages/problem.ts';
import { findingsOf } from '../../../support/review.ts';

/** Checks `text` as the status patch of a Pod, unless `options` says otherwise. */
function check(text, { apiGroup, kind = 'Pod', extra = [], ...options } = {}) {
  const patch = { action: 'patch', type: '', root: 'status', subresource: 'status', ...options };
  const code = { language: 'template', path: Path.root, text, ...patch };
  return [...checkTemplate(code, targetOf({ apiGroup, kind }), new Set(extra))];
}

const verdicts = (text, options) =>
  check(text, options).map(
    ({ rule, softened }) => `${softened ? 'warn' : rule.severity} ${rule.id.replace('stage/template-', '')}`,
  );

const messages = (text, options) => check(text, options).map(describeFinding);

describe('functions in scope', () => {
  it.each([
    ['\n\n  a: {{ toYaml . }}', {}, '3:9: unknown function "toYaml"; KWOK calls it YAML [stage/template]'],
    ['# {{ Qoute . }}', {}, 'did you mean Quote?'],
    ['a: {{ PodIP }}', { kind: 'Node' }, 'only where resourceRef is apiGroup v1, kind Pod'],
    ['a: {{ NodeIP }}', { apiGroup: '' }, 'kind Pod or Node'],
    ['a: {{ NodeNmae }}', { kind: 'Node' }, 'did you mean NodeName?'],
    ['a: {{ Shrad }}', { extra: ['Shard'] }, 'did you mean Shard?'],
    ['a: {{ constructor }}', {}, 'use a function of Go, Sprig or KWOK'],
    ['a: {{ if . }}', {}, '1:4: the if opened on line 1 is never closed'],
  ])('refuses %j with %j', (text, options, message) => {
    expect(messages(text, options)).toEqual([expect.stringContaining(message)]);
  });

  it("takes a fork's functions with any arguments", () => {
    expect(check('a: {{ Shard 1 }}{{ Now "RFC3339" }}', { extra: ['Shard', 'Now'] })).toEqual([]);
  });
});

describe('calls', () => {
  it.each([
    ['{{ . | Quote }}{{ YAML . 1 2 }}{{ print Now }}{{ "n" | PodIPWith "a" true "b" "c" }}', []],
    ['{{ Quote }}', ['deny arguments']],
    ['{{ YAML }}', ['deny arguments']],
    ['{{ 1 | Now }}', ['deny arguments']],
    ['{{ print Quote 1 }}', ['deny arguments']],
    ['{{ if Now 1 }}{{ end }}', ['deny arguments']],
    ['{{ or (Now 1) 1 }}', ['deny arguments']],
    ['{{ block "b" Now 1 }}{{ end }}', ['deny arguments']],
    ['{{ or 1 (Now 1) }}', ['warn arguments']],
    ['{{ range . }}{{ Now 1 }}{{ end }}', ['warn arguments']],
    ['{{ if . }}{{ else if Now 1 }}{{ end }}', ['warn arguments']],
    ['{{ with . }}{{ else }}{{ Now 1 }}{{ end }}', ['warn arguments']],
    ['{{ define "d" }}{{ Now 1 }}{{ end }}', ['warn arguments']],
    ['{{ template "d" }}', ['deny undefined']],
    ['{{ if . }}{{ template "d" }}{{ end }}', ['warn undefined']],
    ['{{ template "d" }}{{ if . }}{{ block "d" . }}{{ template "_" }}{{ end }}{{ end }}', []],
    ['{{ "A" | env }}{{ expandenv "$A" }}{{ getHostByName "a" }}', Array(3).fill('warn reads-host')],
    ['{{ index .metadata.labels "a" }}', ['warn unguarded-index']],
    ['{{ or (index $.metadata.annotations "a") "b" }}', ['warn unguarded-index']],
    ['{{ if index .metadata.labels "a" }}{{ end }}', ['warn unguarded-index']],
    ['{{ if .metadata.labels }}{{ index .metadata.annotations "a" }}{{ end }}', ['warn unguarded-index']],
    ['{{ if .metadata.labels }}{{ end }}{{ index .metadata.labels "a" }}', ['warn unguarded-index']],
    ['{{ if .metadata.labels }}{{ if . }}{{ index .metadata.labels "a" }}{{ end }}{{ end }}', []],
    ['{{ if hasKey .metadata "labels" }}{{ index .metadata.labels "a" }}{{ end }}', []],
    ['{{ and .metadata.labels (index .metadata.labels "a") }}', []],
    ['{{ index (or .metadata.labels dict) "a" }}{{ index .spec.template.metadata.labels "a" }}', []],
  ])('judges %s', (text, expected) => {
    expect(verdicts(`message: ${text}`)).toEqual(expected);
  });

  it.each([
    ['{{ . | Now }}', 'Now takes 0 arguments and gets 1, counting the piped value; write Now'],
    ['{{ print NodeIPWith "n" }}', 'NodeIPWith takes 1 argument and gets 0; write (NodeIPWith nodeName)'],
    ['{{ define "ready" }}{{ end }}{{ template "raedy" }}', 'did you mean "ready"?'],
    ['{{ index $.metadata.labels "a" }}', 'write index (or $.metadata.labels dict) "key"'],
  ])('explains %s', (text, message) => {
    expect(messages(text)).toEqual([expect.stringContaining(message)]);
  });

  it.each([
    [{ cel: { expression: '"size" in self.metadata.annotations' } }, 0],
    [{ key: '.metadata.annotations["size"]', operator: 'Exists' }, 0],
    [{ jq: { key: '.metadata.annotations["size"]', operator: 'In', values: ['2'] } }, 0],
    [{ key: '.metadata.annotations["size"]', operator: 'DoesNotExist' }, 1],
    [{ key: '.metadata.labels["size"]', operator: 'Exists' }, 1],
  ])('after the match expression %j, warns of index on annotations %i times', (expression, count) => {
    const object = stagePatching(
      { template: 'reason: {{ index .metadata.annotations "reason" }}' },
      { selector: { matchExpressions: [expression] } },
    );
    expect(findingsOf(object)).toEqual(Array(count).fill(expect.stringContaining('unguarded-index')));
  });

  it('finds a refusal behind any number of warnings', () => {
    const found = verdicts(`${'{{ env "A" }}'.repeat(1000)}{{ Now 1 }}`);
    expect(found).toEqual(['deny arguments', ...Array(MAX_PROBLEMS).fill('warn reads-host')]);
  });
});

describe('output', () => {
  it('places a YAML fault in the untrimmed text', () => {
    expect(messages('\n\n  phase: Failed\n  reason: Evicted\n')).toEqual([
      expect.stringMatching(/^4:9: not YAML: .* \[stage\/template-yaml\]$/),
    ]);
  });

  it('places a key behind actions and trimmed text', () => {
    expect(messages('{{ $a := 1 -}}\n\nphase: {{ $a }}\nstatus: {}')).toEqual([
      expect.stringMatching(/^4:1: /),
    ]);
  });

  it.each([
    ['phase: {{ . }}\n  reason: [', {}, []],
    ['status:\n  phase: {{ . }}', {}, ['deny status-level']],
    ['{{ $a := 1 }}\n  # note\n  "status": {}', { type: 'merge' }, ['deny status-level']],
    ['{"status": {"phase": {{ . }} } }', { kind: 'Node' }, ['deny status-level']],
    ['status:\n{{ if . }}  a: 1\n{{ else if . }}  a: 2{{ end }}', {}, ['deny status-level']],
    ['{{ if . }}\nstatus: {}\n{{ end }}', {}, ['warn status-level']],
    ['{{ if . }}\nphase: A\n{{ else }}\nstatus: {}\n{{ end }}', {}, ['warn status-level']],
    ['{{ range . }}\n---\n{{ end }}\nstatus: {}', {}, ['warn status-level']],
    ['status: Ready', { kind: 'Widget' }, ['warn status-level']],
    ['conditions:\n- status: "True"\n  type: {{ . }}', {}, []],
    ['message: "{{ . }}\nstatus: quoted"', {}, []],
    ['phase: {{ . }}\n---\nstatus: {}', {}, []],
    ['{{ .key }}:\n  status: a', {}, []],
    ['{{ define "d" }}\nstatus: a{{ end }}phase: A', {}, []],
    ['status: {}', { type: 'unheard of' }, []],
    ['podIP: {{ PodIP }}', { root: '' }, ['deny status-level']],
    ['allocatable: {}', { root: '', kind: 'Node' }, ['deny status-level']],
    ['ready: true', { root: '', kind: 'Widget' }, ['warn status-level']],
    ['data: {}', { root: '', kind: 'ConfigMap', subresource: '' }, []],
    ['metadata: {}\nstatus:\n  phase: A', { root: '' }, []],
    ['$patch: merge\nstatus: {}', { root: '', kind: 'Widget' }, []],
    ['phase: A', { root: 'spec' }, []],
  ])('judges the patch %j with %j', (text, options, expected) => {
    expect(verdicts(text, options)).toEqual(expected);
  });

  it.each([
    ['op: add\npath: /a', ['deny json-patch']],
    ['{"op": {{ . }} }', ['deny json-patch']],
    ['text', ['deny json-patch']],
    ['{{ if . }}op: add{{ end }}', ['warn json-patch']],
    ['{{ range . }}\n- op: add\n{{ end }}', []],
    ['[{"op": "add"}]', []],
    ['{{ toJson .ops }}', []],
    ['- {{- YAML .op 1 }}', []],
    ['# ops\n{{- YAML .op 0 }}\n  path: /a', []],
    ['# nothing', []],
  ])('judges the json patch %j', (text, expected) => {
    expect(verdicts(text, { type: 'json', kind: 'Widget' })).toEqual(expected);
  });

  it.each([
    ['apiVersion: v1\nkind: {{ .kind }}', []],
    ['apiVersion: v1\nmetadata:\n  name: {{ . }}\n  ownerReferences:\n  - kind: Pod', ['deny apply-kind']],
    ['metadata:\n  name: a\n{{ if . }}data: {}\n{{ end }}', ['deny apply-kind']],
    ['# nothing', ['deny apply-kind']],
    ['apiVersion: v1\n{{ if . }}kind: A{{ else }}kind: B{{ end }}', []],
    ['apiVersion: v1\n{{ if . }}kind: A{{ end }}', ['warn apply-kind']],
    ['apiVersion: v1\n{{ if . }}{{ else if . }}kind: A{{ end }}', ['warn apply-kind']],
    ['apiVersion: v1\n{{ if . }}{{ if . }}{{ else }}kind: A{{ end }}{{ end }}', ['warn apply-kind']],
    ['a: 1\n{{ if . }}apiVersion: v1\n{{ end }}{{ if . }}{{ else }}kind: A{{ end }}', ['warn apply-kind']],
    ['a: 1\n{{ if . }}kind: A{{ else }}{{ YAML . }}{{ end }}', ['warn apply-kind']],
    ['apiVersion: v1\n{{- YAML . | nindent 0 }}', []],
    ['apiVersion: v1{{ YAML . | nindent 0 }}', []],
    ['{{ define "d" }}\nkind: A{{ end }}apiVersion: v1{{ template "d" }}', []],
    ['{apiVersion: v1, "{{ .key }}": A}', []],
    ['{{ YAML .spec.object }}', []],
  ])('judges the apply %j', (text, expected) => {
    expect(verdicts(text, { action: 'apply', root: '' })).toEqual(expected);
  });
});
