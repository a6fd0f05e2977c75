import { describe, expect, it } from 'vitest';
import { APPLY, check, JSON_PATCH } from './support.ts';

const unmarked = (text: string) => text.replace(/[«»]/g, '');

function only(text: string, options?) {
  const found = check(unmarked(text), options);
  expect(found).toHaveLength(1);
  return found[0]!;
}

const identity = (text: string, options?) => {
  const { rule, subject } = only(text, options);
  return JSON.stringify([rule.id, subject]);
};

/** One mistake each, with its span marked. */
const MISTAKES = [
  ['reason: «{{ if» .a }}x'],
  ['reason: «{{ with» .a }}x'],
  ['reason: «{{ end» }}'],
  ['reason: {{ .a «==» 1 }}'],
  ['reason: {{ .metadata.labels.a«-»b }}'],
  ['reason: {{ .metadata.labels.c«-»d }}'],
  ['reason: {{ «(len .a» }}'],
  ['reason: {{ «09» }}'],
  ['reason: {{ "a«\\d»" }}'],
  ['reason: {{ «toYaml» . }}'],
  ['reason: {{ «include» . }}'],
  ['reason: {{ «$a».b }}'],
  ['reason: {{ .metadata«.nmae».x }}'],
  ['reason: {{ .spec«.nmae» }}'],
  ['reason: {{ .metadata.name«.x» }}'],
  ['reason: {{ «Now 1» }}'],
  ['reason: {{ upper «1» }}'],
  ['reason: {{ lower «1» }}'],
  ['{{ if «gt .metadata.generation 1» }}{{ end }}'],
  ['{{ if eq .status.phase «"pending"» }}{{ end }}'],
  ['{{ range «.metadata.name» }}{{ end }}'],
  ['reason: «{{ template "a" }}»'],
  ['{{ «$a» = 1 }}'],
  ['reason: {{ «env» "A" | Quote }}'],
  ['«podIp»: 10.0.0.2'],
  ['«hostIp»: 10.0.0.2'],
  ['reason: «true»'],
  ['reason: «false»'],
  ['startTime: «"soon"»'],
  ['startTime: «{{ now }}»'],
  ['reason: «{{ .metadata.labels }}»'],
  ['phase: «running»'],
  ['conditions:\n- «{status: "True"}»'],
  ['reason: a\n  phase«: Failed»'],
  ['reason: a\n  message«: b»'],
  ['- {op: «put», path: /phase}', JSON_PATCH],
  ['- {op: remove, path: «/conditions/type»}', JSON_PATCH],
  ['apiVersion: v1\nkind: ConfigMap\nmetadata: {name: «A_b»}', APPLY],
] as const;

describe.each(MISTAKES)('%j', (text, options?) => {
  it('has the marked span', () => {
    expect(only(text, options).span).toEqual({ start: text.indexOf('«'), end: text.indexOf('»') - 1 });
  });

  it('keeps its subject when the template is edited elsewhere', () => {
    const edited = `# one\n{{ $unused := 1 }}\n${text}\n# two`;
    expect(identity(edited, options)).toBe(identity(text, options));
  });
});

it('finds a line that makes the next one invalid, whichever branch prints that', () => {
  const branches = '{{ if .stdin }}\n  phase: Failed\n{{ else }}\n  message: b\n{{ end }}';
  const text = `{{ range .spec.containers }}\nreason: a\n${branches}\n{{ end }}`;
  expect(only(text).rule.id).toBe('stage/template-yaml');
});

it('gives different mistakes different subjects', () => {
  const identities = MISTAKES.map(([text, options]) => identity(text, options));
  expect(identities).toEqual([...new Set(identities)]);
});

it.each([
  ['reason: true', 'certain'],
  ['{{ if .spec.hostPID }}reason: true{{ end }}', 'possible'],
  ['reason: {{ Now 1 }}', 'certain'],
  ['{{ if .spec.hostPID }}reason: {{ Now 1 }}{{ end }}', 'possible'],
  // A policy may turn a warning into a refusal, wherever it lies.
  ['{{ if .spec.hostPID }}reason: {{ .nope }}{{ end }}', 'certain'],
])('%j is %s', (text, certainty) => {
  expect(only(text).certainty).toBe(certainty);
});
