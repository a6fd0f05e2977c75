import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Budget, BudgetExceeded, withBudget } from '../../../../src/core/budget.ts';
import { TEMPLATE_FUNCTIONS } from '../../../../src/kwok/template-functions.ts';
import { Unsupported } from '../../../../src/languages/problem.ts';
import { parseTemplate } from '../../../../src/languages/template/parser.ts';
import { validTemplates } from '../../../languages/template/templates.ts';
import { render } from './render.ts';

const LEFT_OUT =
  `abbrevboth bcrypt buildCustomCert decryptAES derivePassword durationRound encryptAES env expandenv
  genCA genCAWithKey genPrivateKey genSelfSignedCert genSelfSignedCertWithKey genSignedCert genSignedCertWithKey
  getHostByName htpasswd swapcase urlJoin urlParse wrap wrapWith`.split(/\s+/);

/** The result, or the limit that ended the run. Any other exception fails the test. */
function outcome(text, context) {
  try {
    return render(text, context);
  } catch (error) {
    if (error instanceof BudgetExceeded || error instanceof Unsupported) return error;
    throw error;
  }
}

describe('limits', () => {
  const doubled = '{{ $l := 1 }}{{ range 60 }}{{ $l = list $l $l }}{{ end }}';

  it.each([
    '{{ range 1000000000000 }}{{ end }}',
    '{{ repeat 1000000000000 "x" }}',
    '{{ indent 1000000000000 "" }}',
    '{{ until 1000000000000 }}',
    '{{ randAlpha 1000000000000 }}',
    '{{ uniq (until 5000) }}',
    '{{ $s := repeat 50000 "x" }}{{ replace "x" $s $s }}',
    '{{ $s := repeat 5000 "x" }}{{ regexReplaceAll ".*" $s (repeat 5000 "$0") }}',
    '{{ $s := "x" }}{{ range 60 }}{{ $s = print $s $s }}{{ end }}',
    '{{ $l := list 1 }}{{ range 60 }}{{ $l = concat $l $l }}{{ end }}',
    ...['$l', 'toJson $l', 'YAML $l', 'deepCopy $l', 'deepEqual $l $l'].map(
      (use) => `${doubled}{{ ${use} }}`,
    ),
  ])('the budget ends %s', (text) => {
    expect(outcome(text)).toBeInstanceOf(BudgetExceeded);
  });

  it.each([
    '{{ template "_" }}',
    '{{ range 1 }}{{ with 1 }}{{ template "_" }}{{ end }}{{ end }}',
    ...['$d', 'toJson $d', 'deepCopy $d', 'merge $d $d'].map(
      (use) => `{{ $d := dict }}{{ $_ := set $d "a" $d }}{{ ${use} }}`,
    ),
  ])('a limit on depth ends %s', (text) => {
    expect(outcome(text).feature).toMatch(/past the limit of \d+/);
  });

  it('has stack enough for every depth at once', () => {
    const nested = '{{ $d := 1 }}{{ range 198 }}{{ $d = dict "a" $d }}{{ end }}';
    const deepest = `${nested}{{ ${'(not '.repeat(96)}(YAML $d)${')'.repeat(96)} }}`;
    const recursive = `{{ define "t" }}{{ if eq . 390 }}${deepest}{{ fail "bottom" }}{{ end }}{{ template "t" (add1 .) }}{{ end }}`;
    expect(outcome(`${recursive}{{ template "t" 0 }}`).problem.message).toContain('bottom');
  });

  it('parses within the budget', () => {
    const parse = () => parseTemplate('{{ . }}'.repeat(1000));
    expect(() => withBudget(new Budget({ steps: 1000, bytes: 0 }), parse)).toThrow(BudgetExceeded);
  });

  it('names each function that is left out, where it is called', () => {
    const leftOut = [...TEMPLATE_FUNCTIONS].flatMap(([name, { kinds = ['Pod'] }]) => {
      const { feature, span } = outcome(`{{ ${name} }}`, { kind: kinds[0] });
      return feature === `the template function ${name}` && span.start === 3 && span.end === 3 + name.length
        ? name
        : [];
    });
    expect(leftOut.sort()).toEqual(LEFT_OUT);
  });
});

describe('generated templates', () => {
  const words = (list) => fc.constantFrom(...list.split(' '));
  const byType = {
    string: words(
      String.raw`"" "a" "é\xff" "(" "a*" "%[2]*.9v%x" "1.2.3" ">1" "1h" "2006-01" "__proto__" "[1]" .name`,
    ),
    int: words('0 1 3 -1 9223372036854775807 -9223372036854775808'),
    bool: words('true false'),
    float64: words('0.5 -1e308'),
    'time.Time': fc.constant('now'),
    'map[string]any': words('. .map .nope dict'),
  };
  const anything = fc.oneof(
    ...Object.values(byType),
    words('.n .none .list .items list nil'),
    fc.constant('(float64 "nan")'),
  );
  const calls = (other) =>
    fc.constantFrom(...TEMPLATE_FUNCTIONS).chain(([name, { parameters, variadic }]) => {
      const argument = (type) =>
        byType[type] ? fc.oneof({ arbitrary: byType[type], weight: 9 }, other) : other;
      const more = fc.array(argument(variadic), { maxLength: variadic ? 3 : 0 });
      return fc
        .tuple(fc.tuple(...parameters.map(({ type }) => argument(type))), more)
        .map((args) => `(${[name, ...args.flat()].join(' ')})`);
    });

  it.each([
    ['of any build', validTemplates, 300],
    [
      'that call any function',
      calls(fc.oneof(anything, calls(anything))).map((call) => `{{ ${call} }}`),
      5000,
    ],
  ])('%s end with output, a problem or a limit', (_, templates, numRuns) => {
    const ends = (text) => {
      const { output = '', problem = { span: { start: 0 } } } = outcome(text, { kind: 'Pod' });
      expect(output.length).toBeLessThanOrEqual(4_000_000);
      expect(problem.span.start).toBeLessThanOrEqual(text.length);
    };
    fc.assert(fc.property(templates, ends), { numRuns });
  });
});
