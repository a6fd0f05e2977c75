// What gojq 0.12.19 gives a program when it is compiled with no options: no `input`, and no `debug`.

/** The functions that take no argument, then those that take one, and so on. */
const NAMES_BY_ARITY = [
  `_captures _negate _plus _tobase64 _tobase64d _tocsv _tohtml _tosh _totsv _touri _tourid abs acos acosh
   add all any arrays ascii_downcase ascii_upcase asin asinh atan atanh booleans builtins cbrt ceil
   combinations cos cosh empty env erf erfc error exp exp10 exp2 explode expm1 fabs finites first flatten
   floor frexp from_entries fromdate fromdateiso8601 fromjson gamma gmtime halt halt_error implode infinite
   isfinite isinfinite isnan isnormal iterables j0 j1 keys last length lgamma localtime log log10 log1p
   log2 logb ltrim max min mktime modf modulemeta nan nearbyint normals not now nulls numbers objects paths
   recurse reverse rint round rtrim scalars significand sin sinh sort sqrt strings tan tanh tgamma
   to_entries toboolean todate todateiso8601 tojson tonumber tostream tostring transpose trim trunc type
   unique utf8bytelength values y0 y1`,
  `IN INDEX _group_by _last _max_by _min_by _sort_by _unique_by add all any bsearch capture combinations
   contains del delpaths endswith error first flatten format fromstream getpath group_by halt_error has in
   index indices inside isempty join last ltrimstr map map_values match max_by min_by nth path paths pick
   range recurse repeat rindex rtrimstr scan select sort_by split splits startswith strflocaltime strftime
   strptime test trimstr truncate_stream unique_by walk with_entries`,
  `IN INDEX JOIN _add _alternative _assign _divide _equal _greater _greatereq _index _less _lesseq _modify
   _modulo _multiply _notequal _subtract all any atan2 capture copysign drem fdim fmax fmin fmod gsub hypot
   jn ldexp limit match nextafter nexttoward nth pow range recurse remainder scalb scalbln scan setpath
   skip split splits sub test until while yn`,
  'JOIN _match _range _slice fma gsub range sub',
  'JOIN',
];

/** Each function, with the numbers of arguments that it takes. */
export const FUNCTIONS = new Map<string, number[]>();
for (const [arity, names] of NAMES_BY_ARITY.entries()) {
  for (const name of names.split(/\s+/)) FUNCTIONS.set(name, [...(FUNCTIONS.get(name) ?? []), arity]);
}

export const VARIABLES = ['$ENV'];
