// What fails on every object is refused, and nothing else is.
import { describe, expect, it } from 'vitest';
import { DEPLOYMENT, finding, findings, NODE } from './support.ts';

const refusals = (text, options?) => findings(text, options).filter((one) => one.startsWith('deny'));
const inContainers = (lines) =>
  `containerStatuses:\n{{ range .spec.containers }}\n- name: a\n${lines}\n{{ end }}\n`;

describe('a mistake that always fails', () => {
  const mistake = 'conditions:\n- type: Ready\n  status: True\n';

  describe.each([
    ['a map that is printed on the line of its key', inContainers('  resources: {{ YAML .resources }}')],
    ['a line that is indented too far', 'reason: a\n  message: b\n'],
    ['invalid YAML in a branch', '{{ if .spec.nodeName }}\nreason: a: b\n{{ end }}\n'],
    ['an unknown field', 'nope: {{ .nope }}\n'],
    [
      'mistakes in many branches',
      Array.from({ length: 300 }, (_, n) => `{{ if .spec.nodeName }}\nnope${n}: 1\n{{ end }}\n`).join(''),
    ],
  ])('is refused beside %s', (_, other) => {
    it.each([mistake + other, other + mistake])('in either order (%#)', (text) => {
      expect(refusals(text)).toContainEqual(finding('deny patch-value', 'write "True"'));
    });
  });

  it('is refused on the line next to one that may not be YAML', () => {
    const text = inContainers('  ready: "true"\n  resources: {{ YAML .resources }}\n  started: 1');
    expect(refusals(text)).toEqual([
      finding('deny patch-value', 'ready'),
      finding('deny patch-value', 'started'),
    ]);
  });

  it('is refused if it is invalid YAML below a line that may not be YAML', () => {
    const text = `${inContainers('  resources: {{ YAML .resources }}')}phase: Running\nreason: a: b`;
    expect(refusals(text)).toEqual([finding('deny template-yaml', '7:')]);
  });

  it.each([
    '{{ define "t" }}{{ Now 1 }}{{ end }}{{ if .spec.nodeName }}{{ template "t" }}{{ end }}reason: {{ template "t" }}',
    '{{ $t := now }}conditions:\n- type: A\n{{ if .spec.nodeName }}\n  lastProbeTime: {{ $t }}\n{{ end }}\nstartTime: {{ $t }}',
  ])('is refused although a branch has it first: %j', (text) => {
    expect(refusals(text)).toHaveLength(1);
  });
});

describe('the body of a range over the containers', () => {
  it.each([
    [inContainers('  ready: "true"'), finding('deny patch-value', 'write true')],
    [inContainers('  image: {{ Now 1 }}'), finding('deny template-arguments')],
    [
      '{{ define "t" }}{{ range . }}{{ $_ := Now 1 }}{{ end }}{{ end }}{{ template "t" .spec.containers }}',
      finding('deny template-arguments'),
    ],
    [
      '{{ range .spec.containers }}\n- name: a\n  ready: false\n{{ end }}',
      finding('deny patch-value', 'write "containerStatuses:" above the list'),
    ],
  ])('always runs: %j', (text, expected) => {
    expect(findings(text)).toEqual([expected]);
  });

  it.each([
    [
      'after a continue',
      inContainers('{{ if .tty }}{{ continue }}{{ end }}\n  ready: 1\n  image: {{ Now 1 }}'),
    ],
    ['for a second container', 'podIPs:\n{{ range .spec.containers }}- ip: "10.0.0.1"{{ end }}'],
    ['in its else', '{{ range .spec.containers }}{{ else }}reason: {{ Now 1 }}{{ end }}'],
    ['for all but the first', '{{ range rest .spec.containers }}\nreason: {{ Now 1 }}{{ end }}'],
    ['for init containers', '{{ range .spec.initContainers }}\nreason: {{ Now 1 }}{{ end }}'],
  ])('only warns of what fails %s', (_, text) => {
    expect(new Set(findings(text).map((one) => one.split(' ')[0]))).toEqual(new Set(['warn']));
  });
});

describe('a field that cannot be there', () => {
  it.each(['{{ .Now }}', '"{{ .metadata.created }}"'])('is refused as a time: %s', (value) => {
    expect(refusals(`conditions:\n- type: Ready\n  lastHeartbeatTime: ${value}`, NODE)).toEqual([
      finding('deny patch-value', '"<no value>"'),
    ]);
  });

  it.each([
    ['in a text', 'phase: {{ .Phase }}', {}],
    ['in a branch', '{{ if .spec.nodeName }}startTime: {{ .Now }}{{ end }}', {}],
    ['with a default', 'startTime: {{ .Now | default Now }}', {}],
    ['that a newer Kubernetes may have', 'replicas: {{ .spec.spare }}', DEPLOYMENT],
  ])('gets one warning %s', (_, text, options) => {
    expect(findings(text, options)).toEqual([finding('warn template-field')]);
  });
});
