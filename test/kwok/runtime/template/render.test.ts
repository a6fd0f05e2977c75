import { describe, expect, it } from 'vitest';
import { CART, render } from './render.ts';

describe('the world of a template', () => {
  it('takes the time and chance from the context', () => {
    const { output } = render(
      '{{ Now }} {{ StartTime }} {{ now | unixEpoch }} {{ randInt 10 20 }} {{ randNumeric 2 }}',
    );
    expect(output).toBe('2026-01-01T00:00:01.5Z 2026-01-01T00:00:00Z 1767225601 15 55');
  });

  it('gives a Pod its addresses, and no kind', () => {
    const text = '{{ PodIPWith "n" false "" "" "" }} {{ PodIPsWith "n" true "" "" "" }} {{ .kind }}';
    expect(render(text, { kind: 'Pod' }).output).toBe('10.0.0.2 [10.0.0.1] <no value>');
  });

  it('has only the functions of the kind and the release', () => {
    const problemOf = (text, context) => render(text, context).problem?.message;
    expect(problemOf('{{ PodIP }}')).toBe('unknown function "PodIP"; KWOK does not have it for a Cart');
    expect(problemOf('{{ sha512sum "" }}')).toBeUndefined();
    expect(problemOf('{{ sha512sum "" }}', { kwokVersion: '0.6' })).toContain('it came with KWOK 0.7');
    expect(problemOf('{{ NodeConditions }}', { kwokVersion: '0.5', kind: 'Node' })).toBeUndefined();
    expect(problemOf('{{ NodeConditions }}', { kwokVersion: '0.5', kind: 'Pod' })).toContain('KWOK 0.6');
  });

  it('lets a template change its own copy of the object', () => {
    expect(render('{{ $_ := set .map "b" 2 }}{{ .map.b }}').output).toBe('2');
    expect(CART.map.b).toBe(1);
  });
});

describe('what a user is told', () => {
  it.each([
    ['{{ index .status.list 0 }}', 'index', 'index of nothing: this Cart has no .status.list'],
    [
      '{{ range .items }}{{ .size | len }}{{ end }}',
      'len',
      'len of nothing: this Cart has no .items[0].size',
    ],
    ['{{ first $.none }}', 'first', 'first of nothing: .none is null in this Cart'],
    ['{{ .none.x }}', '.none', '.none is null, which has no field "x"'],
    ['{{ range .list }}{{ .x }}{{ end }}', '.x', 'the dot is the string "a", which has no field "x"'],
    [
      '{{ until .n }}',
      'until',
      "until needs an int, and .n is the object's number 3 (a json.Number); convert it with int",
    ],
    [
      '{{ gt .price 1.5 }}',
      'gt',
      "cannot compare the object's number 19.99 (a json.Number) with a float; convert it with float64",
    ],
    ['{{ print (upper) }}', 'upper', 'upper takes 1 argument and gets 0'],
    ['{{ fail "a\\nb" }}', 'fail', 'the template calls fail: a\\nb'],
  ])('%s', (action, culprit, message) => {
    const text = `\n  a: ${action}`;
    expect(render(text)).toMatchObject({
      output: 'a: ',
      problem: { span: expect.objectContaining({ start: text.indexOf(culprit) }), message },
    });
  });

  it('traces the output back to the template', () => {
    const text = '\n{{ range .list }}\n- id: {{ . }}{{ end }}';
    const { output, sourceSpan } = render(text);
    const sourceOf = (part: string) => {
      const at = output.lastIndexOf(part);
      const { start, end } = sourceSpan({ start: at, end: at + part.length });
      return text.slice(start, end);
    };
    expect(['id', 'b', 'id: b'].map(sourceOf)).toEqual(['id', '{{ . }}', 'id: {{ . }}']);
  });
});
