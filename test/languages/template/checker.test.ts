import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { checkNames } from '../../../src/languages/template/checker.ts';
import { parseTemplate } from '../../../src/languages/template/parser.ts';
import { FUNCTIONS, validTemplates } from './templates.ts';

const scope = {
  name: 'main',
  hasFunction: (name) => FUNCTIONS.includes(name),
  advise: (name) => `no ${name}`,
};
const check = (text) => checkNames(text, parseTemplate(text).tree, scope);

describe('checkNames', () => {
  it.each([
    '{{ $a := $a }}',
    '{{ $a = 1 }}{{ $a }}',
    '{{ len ($a := 1) }}{{ $a }}',
    '{{ if . }}{{ $a := 1 }}{{ else if $a }}{{ else }}{{ $a }}{{ end }}',
    '{{ $a := 1 }}{{ with $a := 2 }}{{ end }}{{ $a }}',
    '{{ $a := 1 }}{{ block "b" $a }}{{ $ }}{{ end }}{{ $a }}',
    '{{ block "b" $a := 1 }}{{ end }}{{ $a }}',
    '{{ define "a" }}1{{ end }}{{ define "a" }} \u00a0{{/* */}}{{ end }}',
    '{{ define "main" }}1{{ end }} {{ define "b" }}2{{ end }}',
    String.raw`{{ define "\xfe" }}1{{ end }}{{ define "\xff" }}2{{ end }}`,
  ])('accepts %s', (text) => {
    expect(check(text)).toEqual([]);
  });

  // In each text, ^ marks where the problem is placed.
  it.each([
    ['{{ if false }}{{ (^size).a }}{{ end }}', 'unknown function "size"; no size'],
    ['{{ $pod := . }}{{ ^pod }}', 'did you mean $pod?'],
    ['{{ $reason := 1 }}{{ ^$raeson.a }}', 'unknown variable "$raeson"; did you mean $reason?'],
    ['{{ ^$later }}{{ $later := 1 }}', 'declare it first with {{ $later := ... }}'],
    ['{{ range $i, $e := . }}{{ end }}{{ ^$e }}', 'it ended with the block that declared it'],
    ['{{ $a := 1 }}{{ define "d" }}{{ ^$a }}{{ end }}', 'sees no variable from outside'],
    ['{{ block "b" $a := 1 }}{{ ^$a }}{{ end }}', 'sees no variable from outside'],
    ['\n{{ define "a" }}1{{ end }}\n{{ block ^`a` . }}2{{ end }}', '"a" is also defined on line 2'],
    [String.raw`{{ define "é" }}1{{ end }}{{ define ^"\303\251" }}2{{ end }}`, '"é" is also defined'],
    ['{{ define ^"main" }}1{{ end }}2', 'also defined as the whole template'],
  ])('refuses %j: %s', (marked, message) => {
    expect(check(marked.replace('^', ''))).toMatchObject([
      {
        span: expect.objectContaining({ start: marked.indexOf('^') }),
        message: expect.stringContaining(message),
      },
    ]);
  });

  it.each(['{{ f }}', '{{ $v }}', '{{ define "a" }}1{{ end }}'])('reports every %s', (fault) => {
    expect(check(fault.repeat(1000)).length).toBeGreaterThanOrEqual(999);
  });

  it.each([
    ['pipes', '{{ .', ' | len', ' | f }}'],
    ['arguments', '{{ and', ' 1', ' f }}'],
    ['fields', '{{ f', '.a', ' }}'],
    ['else ifs', '{{ if . }}', '{{ else if . }}', '{{ f }}{{ end }}'],
  ])('reaches the end of 100,000 %s', (_, before, link, after) => {
    const text = before + link.repeat(100_000) + after;
    expect(check(text)).toMatchObject([
      {
        span: expect.objectContaining({ start: text.lastIndexOf(' f') + 1 }),
        message: 'unknown function "f"; no f',
      },
    ]);
  });

  it('accepts every valid template', () => {
    fc.assert(
      fc.property(validTemplates, (text) => {
        expect(check(text)).toEqual([]);
      }),
      { numRuns: 300 },
    );
  });
});
