// Each expected output was recorded from Go 1.26 with Sprig 3.3.0.
import { describe, expect, it } from 'vitest';
import { render } from './render.ts';

const FAILS = Symbol('fails');

function expectOutput(text, expected) {
  const { output, problem } = render(text);
  expect(problem ? FAILS : output).toBe(expected);
}

describe('actions', () => {
  it.each([
    ['{{ .nope }} {{ .nope.x }} {{ (.none).x }} {{ .none }}', '<no value> <no value> <no value> <no value>'],
    ['{{ .list }} {{ .map }} {{ list nil 1.0 }}', '[a b c] map[a10:x a2:map[c:true] b:1] [<nil> 1]'],
    [
      "{{ 0x1F }} {{ 017 }} {{ 'a' }} {{ 1e3 }} {{ 1234567.5 }} {{ 0.00001 }}",
      '31 15 97 1000 1.2345675e+06 1e-05',
    ],
    [
      '{{ if .zero }}true{{ end }} {{ with .none }}a{{ else with .name }}{{ . }}{{ end }}',
      'true héllo wörld',
    ],
    ['{{ $x := 1 }}{{ if true }}{{ $x = 2 }}{{ $x := 3 }}{{ end }}{{ $x }}', '2'],
    [
      '{{ range $k, $v := .map }}{{ $k }} {{ end }}{{ range .nope }}{{ else }}empty{{ end }}',
      'a10 a2 b empty',
    ],
    [
      '{{ range 5 }}{{ if eq . 1 }}{{ continue }}{{ else if eq . 3 }}{{ break }}{{ end }}{{ . }}{{ end }}',
      '02',
    ],
    ['{{ range .list }}{{ range 0 }}{{ else }}{{ break }}{{ end }}{{ . }}{{ end }}', 'abc'],
    [
      '{{ define "t" }}{{ if . }}{{ $ }}{{ template "t" (sub . 1) }}{{ end }}{{ end }}{{ template "t" 3 }}',
      '321',
    ],
    ['{{ or .nope .zero (fail "not reached") }} {{ and 1 "" (fail "not reached") | quote }}', '0 ""'],
    [
      '{{ eq .n "3" }} {{ lt "10" .n }} {{ eq .nope 0 }} {{ eq (add 1 2) 1 3 }} {{ ge 1.5 2.5 }}',
      'true true false true false',
    ],
    ['{{ hasKey .nope "a" }} {{ until 2.0 }} {{ .n.Int64 | typeOf }}', 'false [0 1] int64'],
    ['{{ .none.x }}', FAILS],
    ['{{ .name.x }}', FAILS],
    ['{{ eq .n 3 }}', FAILS],
    ['{{ hasKey .none "a" }}', FAILS],
    ['{{ until (add 1 2) }}', FAILS],
    ['{{ range .n }}{{ end }}', FAILS],
    ['{{ $x = 1 }}', FAILS],
  ])('%s', expectOutput);
});

describe('printing', () => {
  it.each([
    ['{{ print 1 2 "a" .n nil }} {{ len .name }} {{ index .name 0 }}', '1 2a3<nil> 13 104'],
    [
      '{{ printf "%d %s %d" .n 5 }} {{ printf "%v" 1 nil }} {{ printf "%[2]v%[1]v" 1 2 }}',
      '%!d(json.Number=3) %!s(int=5) %!d(MISSING) 1%!(EXTRA <nil>) 21',
    ],
    ['{{ printf "%03d|%-4d|%+d|%#x|%*d|%c|%q" 7 7 7 255 3 1 233 65 }}', "007|7   |+7|0xff|  1|é|'A'"],
    [
      '{{ printf "%.2f %.0f %e %.3g %06.1f" 2.675 2.5 1234.5 1234.5 -1.25 }}',
      '2.67 2 1.234500e+03 1.23e+03 -001.2',
    ],
    ['{{ printf "%7.2s|%+q|%x|%T" .name "é\\n" "ab" .list }}', '     hé|"\\u00e9\\n"|6162|[]interface {}'],
    [
      '{{ html "<a>" .nope }} {{ js "a=\'b\'" }} {{ urlquery "a é&" }}',
      "&lt;a&gt;&lt;no value&gt; a\\u003D\\'b\\' a+%C3%A9%26",
    ],
    [
      '{{ Quote "<" }} {{ Quote .n }} {{ Quote .list }} {{ quote nil }}',
      '"\\u003c" "3" "[\\"a\\",\\"b\\",\\"c\\"]" ',
    ],
    ['{{ YAML .map }}', 'a2:\n  c: true\na10: x\nb: 1\n'],
    ['{{ YAML .items 1 }}', '\n  - id: x\n  - id: "y"\n    size: 2\n  '],
    [
      '{{ YAML (list "yes" "010" "a: b" "12:30" "a\\nb" 1e7 1234567.5 (dict)) }}',
      '- "yes"\n- "010"\n- \'a: b\'\n- "12:30"\n- |-\n  a\n  b\n- 10000000\n- 1.2345675e+06\n- {}\n',
    ],
    [
      '{{ YAML (repeat 9 "ten chars " | trim) }}',
      'ten chars ten chars ten chars ten chars ten chars ten chars ten chars ten chars ten\n  chars\n',
    ],
  ])('%s', expectOutput);
});

describe('strings', () => {
  it.each([
    [
      '{{ upper "straße" }} {{ title "o\'neil a_b" }} {{ trimAll "ab" "abcba" }} {{ replace "" "-" "aé" }}',
      "STRAßE O'Neil A_b c -a-é-",
    ],
    [
      '{{ trunc 2 .name | quote }} {{ trunc -3 .name }} {{ substr 0 3 .name }} {{ abbrev 5 "abcdefg" }}',
      '"h\\xc3" rld hé ab...',
    ],
    [
      '{{ splitList "," "a,,b" }} {{ splitn "," 2 "a,b,c" }} {{ "a\\nb" | nindent 2 | quote }}',
      '[a  b] map[_0:a _1:b,c] "\\n  a\\n  b"',
    ],
    [
      '{{ snakecase "HTTPServer" }} {{ kebabcase "podIP" }} {{ camelcase "pod_name" }} {{ initials "ab cd" }}',
      'http_server pod-ip PodName ac',
    ],
    [
      '{{ base "/a/b/" }} {{ dir "a/b" }} {{ clean "../a/./b/../../.." }} {{ clean "/../a" }} {{ ext "a.tar.gz" }}',
      'b a ../.. /a .gz',
    ],
    [
      '{{ regexReplaceAll "(?P<x>a)(b)?" "aab" "${x}$2$1x$$" }} {{ regexReplaceAll "x*" "axb" "-" }}',
      'a$ab$ -a-b-',
    ],
    [
      '{{ regexFindAll "z" "a" -1 | toJson }} {{ regexSplit ",|$" "a,b,c" 2 }} {{ regexMatch "(" "(" }}',
      'null [a b,c] false',
    ],
    [
      '{{ b64enc .name | b64dec }} {{ b32enc "hi" }} {{ adler32sum "a" }} {{ sha256sum "" | trunc 8 }}',
      'héllo wörld NBUQ==== 6422626 e3b0c442',
    ],
    [
      '{{ b64dec "aGk" }}, {{ b64dec "aGk=x" }}',
      'illegal base64 data at input byte 0, illegal base64 data at input byte 4',
    ],
    ['{{ substr 4 2 "abcdef" }}', FAILS],
    ['{{ mustRegexMatch "(" "" }}', FAILS],
  ])('%s', expectOutput);
});

describe('numbers', () => {
  it.each([
    [
      '{{ int .price }} {{ int 19.99 }} {{ add "010" "0x10" true }} {{ atoi "010" }} {{ toDecimal "0755" }}',
      '0 19 25 10 493',
    ],
    ['{{ div -7 2 }} {{ mod -7 2 }} {{ mul 9223372036854775807 2 }} {{ max 1 .n "x" }}', '-3 -1 -2 3'],
    [
      '{{ addf 0.1 0.2 }} {{ divf 2 3 }} {{ mulf .price 1e6 }} {{ round -2.4 0 }} {{ round 1.25 1 }}',
      '0.3 0.6666666666666667 1.999e+07 -3 1.3',
    ],
    ['{{ until -2 }} {{ untilStep 0 7 3 }} {{ seq 0 }} {{ seq 6 -3 0 }}', '[0 -1] [0 3 6] 1 0 6 3 0'],
    ['{{ div 1 .zero }}', FAILS],
  ])('%s', expectOutput);
});

describe('lists and dicts', () => {
  it.each([
    ['{{ default 5 .zero }} {{ default 5 0 }} {{ coalesce .nope "" .n }} {{ ternary 1 2 false }}', '0 5 3 2'],
    [
      '{{ rest list | toJson }} {{ concat list | toJson }} {{ mustFirst .list }} {{ slice .list 1 2 }}',
      'null null a [b]',
    ],
    [
      '{{ uniq (list 1 1 "1" .list .list) }} {{ has 3 (list .n) }} {{ chunk 2 .list }} {{ join "+" (list 1 nil 2) }}',
      '[1 1 [a b c]] false [[a b] [c]] 1+2',
    ],
    [
      '{{ dig "map" "a2" "c" "no" . }} {{ get .map "z" | quote }} {{ omit .map "a2" }} {{ pluck "b" .map dict }}',
      'true "" map[a10:x b:1] [1]',
    ],
    [
      '{{ merge (dict "b" 0 "a10" "y" "a2" (dict "d" 1)) .map | toJson }}',
      '{"a10":"y","a2":{"c":true,"d":1},"b":1}',
    ],
    [
      '{{ mergeOverwrite (deepCopy .map) (dict "b" nil) | toJson }} {{ .map.b }}',
      '{"a10":"x","a2":{"c":true},"b":null} 1',
    ],
    [
      '{{ set dict "__proto__" 1 | toJson }} {{ fromJson `{"__proto__":2}` }} {{ .constructor }}',
      '{"__proto__":1} map[__proto__:2] <no value>',
    ],
    ['{{ toPrettyJson .items }}', '[\n  {\n    "id": "x"\n  },\n  {\n    "id": "y",\n    "size": 2\n  }\n]'],
    ['{{ slice .name 0 1 }}', FAILS],
    ['{{ set .nope "a" 1 }}', FAILS],
  ])('%s', expectOutput);
});

describe('times and versions', () => {
  it.each([
    [
      '{{ toDate "2006-01-02T15:04:05Z07:00" "2025-03-04T23:06:07.5-02:00" | dateModify "1h" }}',
      '2025-03-05 00:06:07.5 -0200 -0200',
    ],
    [
      '{{ date "Mon Jan _2 3:04PM MST 002" 86400 }} {{ toDate "2006-01-02" "2025-02-30" | unixEpoch }}',
      'Fri Jan  2 12:00AM UTC 002 -62135596800',
    ],
    [
      '{{ $t := toDate "Jan 2 06" "jan 31 24" }}{{ ($t.AddDate 0 1 0).Month }} {{ $t.Sub ($t.Add -1.5e9) }}',
      'March 1.5s',
    ],
    ['{{ duration "3725" }} {{ duration 3725 }}', '1h2m5s 0s'],
    ['{{ semverCompare ">=1.20, !=1.22" "v1.22.1" }} {{ semverCompare "^1 || ~2.1" "2.1.9" }}', 'false true'],
    [
      '{{ semverCompare ">=1.20" "1.25.0-gke.1" }} {{ semverCompare ">=1.20-0" "1.25.0-gke.1" }}',
      'false true',
    ],
    ['{{ semver "v1.2" }} {{ (semver "1.2.3").Minor }}', '1.2.0 2'],
  ])('%s', expectOutput);
});
