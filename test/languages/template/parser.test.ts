import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MAX_DEPTH } from '../../../src/languages/template/pipeline-parser.ts';
import { parseTemplate } from '../../../src/languages/template/parser.ts';
import { carelessTemplates, FRAGMENTS, validTemplates } from './templates.ts';

const treeOf = (text) => parseTemplate(text).tree;
const problemOf = (text) => parseTemplate(text).problem;
const operandOf = (source) => treeOf(`{{ ${source} }}`).body[0].pipeline.commands[0].head;

/** Every node below `node`, with its parent. */
function descendants(node) {
  return Object.entries(node)
    .flatMap(([key, value]) => (key === 'definitions' ? [] : value))
    .filter((child) => typeof child === 'object')
    .flatMap((child) => [[child, node], ...descendants(child)]);
}

describe('the tree', () => {
  it('gives each node its place in the untrimmed text', () => {
    const text = '\n  a: {{ $x := (f .b.c).d | g 1 }}\n';
    const sources = descendants(treeOf(text)).map(([node]) => [node.type, text.slice(node.start, node.end)]);
    expect(sources).toEqual([
      ['text', 'a: '],
      ['action', '{{ $x := (f .b.c).d | g 1 }}'],
      ['pipeline', '$x := (f .b.c).d | g 1'],
      [undefined, '$x'],
      ['command', '(f .b.c).d'],
      ['chain', '(f .b.c).d'],
      ['pipeline', '(f .b.c)'],
      ['command', 'f .b.c'],
      ['function', 'f'],
      ['field', '.b.c'],
      ['command', 'g 1'],
      ['function', 'g'],
      ['number', '1'],
    ]);
  });

  it.each([
    ['a \n{{- 1 -}}\t b', ['a', 'b']],
    ['a {{-1}} b', ['a ', ' b']],
    ['a {{- /* c */ -}} b', ['a', 'b']],
    ['a\u00a0{{- 1 }}', ['a\u00a0']],
    ['\u0085\u3000a\u00a0\v', ['a']],
    ['\ufeffa', ['\ufeffa']],
  ])('trims %j to %j', (text, values) => {
    expect(treeOf(text).body.flatMap(({ value }) => value ?? [])).toEqual(values);
  });

  it('keeps a chain of else if as a list', () => {
    const [control] = treeOf('{{if .a}}1{{else if .b}}2{{else}}3{{end}}').body;
    expect(control).toMatchObject({
      type: 'if',
      branches: [{ body: [{ value: '1' }] }, { start: 10, body: [{ value: '2' }] }],
      otherwise: [{ value: '3' }],
    });
  });

  it('tells a declaration from an assignment', () => {
    const [declared, assigned] = treeOf('{{$a:=1}}{{range $a, $b = .}}{{end}}').body;
    expect(declared.pipeline).toMatchObject({ targets: [{ name: '$a' }], reassigns: false });
    expect(assigned.branches[0].pipeline).toMatchObject({ targets: [{}, { name: '$b' }], reassigns: true });
  });

  it('lists the definitions at every depth', () => {
    const { definitions } = treeOf('{{define "a"}}{{if .}}{{block "b" .}}{{end}}{{end}}{{end}}');
    expect(definitions.map(({ name }) => name.value).sort()).toEqual(['a', 'b']);
  });

  it.each([
    ['.', { type: 'field', fields: [] }],
    ['$.é.b', { type: 'variable', name: '$', fields: ['é', 'b'] }],
    ['now.Unix', { type: 'chain', operand: { name: 'now' }, fields: ['Unix'] }],
    ['false', { type: 'boolean', value: false }],
    ['nil', { type: 'nil' }],
    ['iffy', { type: 'function', name: 'iffy' }],
    [String.raw`"\a\"\101\x41\u00e9\U0001F600"`, { value: '\x07"AAé😀' }],
    [String.raw`"\xc3\xa9"`, { value: 'é' }],
    ['`a\r\n\\q`', { value: 'a\n\\q' }],
    [String.raw`'\xff'`, { codePoint: 255 }],
    ["'😀'", { codePoint: 0x1f600 }],
  ])('reads %s', (source, node) => {
    expect(operandOf(source)).toMatchObject(node);
  });
});

describe('numbers, as Go 1.26 judges them', () => {
  it.each(
    `0 -0 +7 1_0 0_7 0O7 0b_1 0X_f 1. .5 1.e1 089.5 089i 1e-999 1e1_0 0x.8p1 0x1P-2 0x1p2i 1e+2+3i -1-.5i 0x0p99999
     18446744073709551615 -9223372036854775808 01777777777777777777777 1.7976931348623157e308 0x1.fffffffffffff7p1023`.split(
      /\s+/,
    ),
  )('takes %s', (text) => {
    expect(operandOf(text)).toMatchObject({ type: 'number', text });
  });

  it.each(
    `+ 089 0x 0b2 0o8 1_ 1__0 1_.5 1._5 1e 1e_1 0x1.8 0b1.1 0x1i 0b1+2i 1+2 1i+2i 1+i 1é 1.2.3 1e309 1e309i
     18446744073709551616 +9223372036854775808 -9223372036854775809 0x10000000000000000 0x1.fffffffffffff8p1023`.split(
      /\s+/,
    ),
  )('refuses %s', (text) => {
    expect(parseTemplate(`{{ ${text} }}`).ok).toBe(false);
  });
});

describe('corners of the grammar that Go accepts', () => {
  it.each([
    '{{ . | }}',
    '{{ (. |) }}',
    '{{ 1 | (2) }}',
    '{{if.a}}{{else}}{{end}}',
    '{{if(1)}}{{end}}',
    '{{ template "a""b" }}',
    '{{ range $i, $ }}{{ end }}',
    '{{ $ := 1 }}',
    '{{ len ($x := 1) }}',
    '{{ .٣ }}',
    '{{ .\u{11f04} }}',
    '{{ "}}" }}',
    '{{range .}}{{range .}}{{else}}{{break}}{{end}}{{end}}',
    '}} { {',
  ])('%s', (text) => {
    expect(problemOf(text)).toBeUndefined();
  });
});

describe('problems', () => {
  // In each text, ^ marks where the problem is placed.
  it.each([
    ['a\n^{{ range . }}\n{{ if . }}{{ end }}', 'the range opened on line 2 is never closed; add {{ end }}'],
    ['{{ if . }}{{ else }}^{{ else }}{{ end }}', 'the if opened on line 1 cannot take this else'],
    ['{{ define "a" }}^{{ else }}{{ end }}', 'the define opened on line 1 cannot take this else'],
    ['a^{{ end }}', 'this {{ end }} belongs to no if'],
    ['{{ range . }}{{ else ^if . }}{{ end }}', '"else if" cannot follow "range"'],
    ['{{ range . }}{{ else ^range . }}{{ end }}', 'unexpected "range" after else'],
    ['{{ range . }}{{ else }}^{{ break }}{{ end }}', 'works only in the body of a range'],
    ['{{ range . }}{{ block "b" . }}^{{ continue }}{{ end }}{{ end }}', 'works only in the body of a range'],
    ['{{ with . }}^{{ define "a" }}{{ end }}{{ end }}', 'move it to the top level'],
    ['{{ block "b" ^}}{{ end }}', 'a value is missing'],
    ['{{ template ^a }}', 'write template "name"'],
    ['{{ with $a^, $b := . }}{{ end }}', 'only range sets more than one variable'],
    ['{{ range $a^, 1 }}{{ end }}', 'write range $i, $item := .list'],
    ['a: ^{{ .b \n', 'this action is never closed'],
    ['^{{/*/}}', 'this comment is never closed'],
    ['{{/* a */^ }}', 'must touch its closing braces'],
    ['{{ ^/* a */}}', 'a comment must touch its braces'],
    ['{{ ^(1 }}', 'never closed'],
    ['{{ 1^) }}', 'closes nothing'],
    ['{{ 1 | ^. }}', 'nothing can be piped into the value "."'],
    ['{{ not ^if }}', 'the keyword "if" cannot stand here'],
    [
      '{{ .metadata.labels.app.kubernetes.io^/name }}',
      'write index .metadata.labels "app.kubernetes.io/name"',
    ],
    ['{{ $pod.spec.my^-field }}', 'write index $pod.spec "my-field"'],
    ['{{ .a^-}}', 'a trim marker needs a space'],
    ['{{ $a^=1 }}', 'put a space before it'],
    ['{{ if $a ^== 1 }}{{ end }}', 'write eq $a 1'],
    ['{{ .a ^|| .b }}', 'write or a b'],
    ['{{ .a^[0] }}', 'write index .list 0'],
    ['{{ .a^.0 }}', 'index .a 0'],
    ['{{ len^(.a) }}', 'as in len .value'],
    ['{{ nil^.a }}', 'right after nil'],
    ['{{ .a^\u{10d4a} }}', 'unexpected "\u{10d4a}"'],
    ['{{ ^\u001b }}', String.raw`unexpected "\u001b"`],
    ['{{ ^08 }}', 'drop the zero'],
    ["{{ ^'ab' }}", 'write "ab"'],
    ["{{ ^'' }}", 'exactly one character'],
    ['{{ ^"a\\\n" }}', 'not closed on its line'],
    ['{{ ^`a }}', 'add a backtick'],
    ...["\\'", '\\400', '\\x4', '\\ud800', '\\U00110000'].map((escape) => [
      `{{ "a^${escape}" }}`,
      'not a valid escape',
    ]),
  ])('%j: %s', (marked, message) => {
    expect(problemOf(marked.replace('^', ''))).toMatchObject({
      span: { start: marked.indexOf('^') },
      message: expect.stringContaining(message),
    });
  });
});

describe('limits', () => {
  it.each([
    ['parentheses', (depth) => `{{${'('.repeat(depth)}1${')'.repeat(depth)}}}`],
    ['controls', (depth) => '{{if .}}'.repeat(depth) + '{{end}}'.repeat(depth)],
    ['blocks', (depth) => '{{block "b" .}}'.repeat(depth) + '{{end}}'.repeat(depth)],
  ])('refuses %s past the stated depth', (_, nested) => {
    expect(problemOf(nested(MAX_DEPTH))).toBeUndefined();
    expect(problemOf(nested(MAX_DEPTH + 1)).message).toContain(`more than ${MAX_DEPTH} levels`);
    expect(problemOf(nested(100_000)).message).toContain(`more than ${MAX_DEPTH} levels`);
  });

  it('refuses more than a million tokens, but no length of plain text', () => {
    expect(problemOf('{{.}}'.repeat(333_333))).toBeUndefined();
    expect(problemOf('{{.}}'.repeat(333_334)).message).toContain('a million tokens');
    expect(problemOf('a: 1\n'.repeat(1_000_000))).toBeUndefined();
  });
});

describe('properties', () => {
  it('accepts every valid template, and keeps each node inside its parent', () => {
    fc.assert(
      fc.property(validTemplates, (text) => {
        expect(problemOf(text)).toBeUndefined();
        const astray = descendants(treeOf(text)).filter(
          ([node, parent]) => node.start < parent.start || node.end > parent.end || node.start >= node.end,
        );
        expect(astray).toEqual([]);
      }),
      { numRuns: 300 },
    );
  });

  it('gives any string a tree, or a problem inside the text on one line', () => {
    const soup = fc.array(fc.constantFrom(...FRAGMENTS)).map((parts) => `{{${parts.join('')}`);
    fc.assert(
      fc.property(fc.oneof(fc.string({ unit: 'binary' }), soup, carelessTemplates), (text) => {
        const { tree, problem } = parseTemplate(text);
        if (tree) return tree.end <= text.length;
        return (
          problem.span.start >= 0 &&
          problem.span.end <= text.length &&
          (problem.span.start < problem.span.end || problem.subject !== undefined) &&
          /^[^\n]+; [^\n]+$/.test(problem.message)
        );
      }),
      { numRuns: 2000 },
    );
  });
});
