import fc from 'fast-check';

/** For each sort of expression, its leaves and the forms that build it. `$sort` is a hole for another. */
export type Grammar = Record<string, { leaves: string[]; forms: string[] }>;

/** Splits a table written with " | " between its entries, or a new line. */
export function choices(table: string) {
  return table.trim().split(/ \| |\n\s*/);
}

export function expressionsOf(grammar: Grammar, root: string, depth: number) {
  const sorts = Object.entries(grammar);
  const leavesOf = (leaves: string[]) => fc.constantFrom(...leaves);
  let level = new Map<string, fc.Arbitrary<string>>(
    sorts.map(([sort, { leaves }]) => [sort, leavesOf(leaves)]),
  );
  for (let height = 0; height < depth; height++) {
    const below = level;
    const filled = (form: string) =>
      fc
        .tuple(...form.split(/\$([a-z]+)/).map((part, at) => (at % 2 ? below.get(part)! : fc.constant(part))))
        .map((parts) => parts.join(''));
    level = new Map(
      sorts.map(([sort, { leaves, forms }]) => [
        sort,
        fc.oneof(
          { weight: 1, arbitrary: leavesOf(leaves) },
          { weight: 2, arbitrary: fc.oneof(...forms.map(filled)) },
        ),
      ]),
    );
  }
  return level.get(root)!;
}

function sort(name: string, leaves: string, forms: string) {
  const anySort = `($bool ? $it : $it) | [$it, $it,][$int] | {$string: $it}.key | [$it].map(x, x)[0]`;
  return { leaves: choices(leaves), forms: choices(`${forms}\n${anySort}`.replaceAll('$it', `$${name}`)) };
}

/** Standard CEL in which every expression has the type that its sort names. */
export const WELL_TYPED: Grammar = {
  bool: sort(
    'bool',
    'true | false',
    `!($bool) | ($bool && $bool || $bool) | ($int < $int) | ($double >= $double) | ($uint <= $uint)
    ($string == $string) | ($list != $list) | ($time > $time) | ($span == null) | ($bytes < $bytes)
    ($int in $list) | ($string in $map) | has($map.key) | $string.matches($string) | bool($string)
    $string.startsWith($string) | $list.all(x, x > $int) | $map.exists(k, k.endsWith($string))
    $list.exists_one(x, $bool) | (type($int) == uint) | (dyn($int) == $string)`,
  ),
  int: sort(
    'int',
    '0 | 42 | 0xFf | (-7) | 9223372036854775807 | (-9223372036854775808)',
    `($int + $int * $int) | ($int % $int - $int / $int) | (-($int)) | size($list) | $string.size() | $list[$int]
    $map[$string] | int($double) | int($time) | $time.getHours($string) | $span.getSeconds()`,
  ),
  uint: sort('uint', '1u | 0x1U | 18446744073709551615u', '($uint + $uint) | uint($int)'),
  double: sort('double', '1.5 | (.5) | 1e3 | 2.5E-3', '($double / $double) | double($string) | (-($double))'),
  string: sort(
    'string',
    String.raw`"" | 'a' | "é\n\x41\101\u00e9\U0001f600" | r"\d" | """a"b""" | R'''\'''`,
    '($string + $string) | string($int) | string($span) | string($bytes)',
  ),
  bytes: sort('bytes', String.raw`b"\xff" | Br'\'`, '($bytes + $bytes) | bytes($string)'),
  time: sort(
    'time',
    'timestamp(0)',
    '($time + $span) | timestamp($string) | google.protobuf.Timestamp{seconds: $int}',
  ),
  span: sort('span', 'duration("1s")', '($time - $time) | ($span + $span) | duration($int)'),
  list: sort(
    'list',
    '[1] | [1, 2,]',
    '($list + []) | ([] + $list) | $list.filter(x, $bool) | $map.map(k, size(k)) | $list.map(x, $bool, x + $int)',
  ),
  map: sort('map', '{"a": 1}', '{$string: $int, $string: $int,}'),
};

/** Grammatical for the most part, and heedless of types. It leans on `[]`, `dyn` and `null`, where inference is subtle. */
export const CARELESS: Grammar = {
  e: {
    leaves:
      choices(`x | x | x | y | [] | [] | {} | [][0] | dyn(1) | dyn(1) | null | true | 1 | -1 | 1u | 1.5 | "a" | b"a"
      [1] | {"a": 1} | int | list | .x | timestamp(1) | duration(1) | google.protobuf.Int32Value{} | google.protobuf.Any{}
      google.protobuf.BoolValue{value: true} | google.protobuf.Empty | google.protobuf.NullValue.NULL_VALUE`),
    forms:
      choices(`($e) | !$e | -$e | $e + $e | $e - $e | $e * $e | $e % $e | $e < $e | $e == $e | ($e == $e) | $e in $e
      $e && $e | $e || $e || $e | ($e ? $e : $e) | (true ? $e : $e) | $e[$e] | $e.a | has($e.a) | [$e] | [$e, $e]
      {$e: $e} | {$e: $e, $e: $e} | size($e) | $e.size() | dyn($e) | type($e) | int($e) | string($e) | $e.getHours()
      $e.contains($e) | $e.all(x, $e) | $e.exists_one(y, $e) | $e.filter(x, $e) | $e.map(x, $e) | $e.map(y, $e, $e)
      [].map(x, $e) | {}.map(y, $e) | [$e].map(x, $e) | google.protobuf.Value{list_value: $e}`),
  },
};
