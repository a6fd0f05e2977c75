import fc from 'fast-check';

const words = (list) => fc.constantFrom(...list.split(' '));
const join = (...parts) =>
  fc
    .tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part)))
    .map((all) => all.join(''));
const many = (part, maxLength) => fc.array(part, { maxLength }).map((all) => all.join(''));
const maybe = (part) => fc.oneof(fc.constant(''), part);

const gap = fc.constantFrom(' ', ' ', '  ', '\t', '\n', '\r\n');
const open = fc.constantFrom('{{', '{{ ', '{{- ', '{{-\n ');
const close = fc.constantFrom('}}', ' }}', ' -}}', '  -}}');
const action = (...parts) => join(open, ...parts, close);

/** The functions that the generated templates call. */
export const FUNCTIONS = ['and', 'or', 'len', 'index', 'Quote', 'Now'];

const SOUND = {
  number: words('0 -7 +1_000 017 0o17 0B1_0 0x_fF 1. .5 -1e-3 09.5 0x1.8p1 2i 1+2i 18446744073709551615'),
  quoted: words(String.raw`"" "}}" "\"\n\x41\101\u00e9\U0001F600" 'a' '\'' '\xff' '😀' ${'`\\q\n`'}`),
  variable: fc.constant('$'),
  declaration: words('$a:= $b:= $é:= $1:=').map((text) => text.replace('b:', 'b ')),
};

const numerals = many(words('0 0 1 7 9 _ . + - e E p x 0x 0b 0o f i 308 1024 9223372036854775807'), 6);
const escapes = many(words(String.raw`\ \x \u \U \0 \3 \4 00 7 d8 dc 0010 0011 ff c3 a n q / ' " é 😀`), 5);

const CARELESS = {
  number: fc.oneof(SOUND.number, numerals),
  quoted: fc.oneof(SOUND.quoted, join('"', escapes, '"'), join("'", escapes, "'")),
  variable: words('$ $ $a $b'),
  declaration: words('$a:= $b:= $a,$b:= $a, $:= $a='),
};

function pipelines({ number, quoted, variable, declaration }, depth) {
  const fields = many(words('.a .b_1 .é ._ .if'), 2);
  const callable = fc.oneof(
    join(words('.spec .Ünï'), fields),
    join(variable, fields),
    join(fc.constantFrom(...FUNCTIONS), fields),
    ...(depth > 0
      ? [join('(', pipelines({ number, quoted, variable, declaration }, depth - 1), ')', fields)]
      : []),
  );
  const operand = fc.oneof(callable, callable, number, quoted, words('. nil true false'));
  const args = many(join(gap, operand), 2);
  const piped = many(join(fc.constantFrom('|', ' | '), callable, args), 1);
  return join(fc.oneof(fc.constant(''), maybe(declaration)), operand, args, piped);
}

/** `careless` also puts statements where they may not stand, and repeats the names of definitions. */
function bodies(careless, depth, inRange) {
  const pipeline = pipelines(careless ? CARELESS : SOUND, 1);
  const statements = [
    fc.constantFrom('a: 1', '\n', ' ', '\u00a0', '}}', '{ ', '- é'),
    fc.constantFrom('{{/**/}}', '{{- /* {{ x\n */ -}}'),
    action(fc.oneof(pipeline, words('. .a 1'))),
    action('template "t"', maybe(join(gap, pipeline))),
    fc.constant('{{ $v := 1 }}{{ $v = $v.a }}'),
  ];
  if (careless) statements.push(action(words('$a $b $a:=1 $b:=1')));
  if (inRange || careless) statements.push(action(words('break continue')));
  if (depth > 0) {
    const body = bodies(careless, depth - 1, inRange);
    const condition = fc.oneof(pipeline, words('. $a:=.'));
    const ending = join(maybe(join(action('else'), body)), action('end'));
    for (const keyword of ['if', 'with']) {
      const others = many(join(action('else ', keyword, gap, condition), body), 2);
      statements.push(join(action(keyword, gap, condition), body, others, ending));
    }
    const loop = action('range ', fc.oneof(condition, fc.constant('$i, $e := .')));
    statements.push(join(loop, bodies(careless, depth - 1, true), ending));
    if (careless) {
      const name = words(String.raw`"t" "_" "é" "\xc3\xa9" "\xff" "\xfe" ${'`t\r`'}`);
      const named = fc.oneof(action('define ', name), action('block ', name, gap, condition));
      statements.push(join(named, body, action('end')));
    }
  }
  return many(fc.oneof(...statements), 2);
}

/** Templates that Go compiles, given `FUNCTIONS`. */
export const validTemplates = join(
  maybe(join(action('define "t"'), bodies(false, 1, false), action('end'))),
  bodies(false, 2, false),
  maybe(join(action('block "b" .'), bodies(false, 1, false), action('end'))),
);

/** Templates of the right build, whose literals, names and scopes may be wrong. */
export const carelessTemplates = fc.oneof(
  join(bodies(true, 2, false), bodies(true, 1, false)),
  action(CARELESS.number),
  action(CARELESS.quoted),
  action(pipelines(CARELESS, 2)),
);

/** Tokens and scraps, to be strung together at random. */
export const FRAGMENTS = [
  ...String.raw`{{ }} { } /* */ - + . .a $ $a := = : , | ( ) " ' ${'`'} \ 0 1 e i _ é ٣ len PodIP NodeName`.split(
    ' ',
  ),
  ...'if else end range with define block template break continue nil true "t"'.split(' '),
  ...['{{- ', ' -}}', '{{end}}', '{{else}}', '{{if .}}', '{{range .}}', '{{break}}', ' ', '\n', '\t', '\v'],
];
