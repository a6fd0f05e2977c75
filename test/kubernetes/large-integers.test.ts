import { expect, it } from 'vitest';
import { stringify } from '../../src/kubernetes/json.ts';
import { parseYaml } from '../../src/languages/yaml/parser.ts';
import { toExactJson } from '../../src/languages/yaml/tree.ts';

it.each(['9007199254740993', '-9223372036854775808', '"9007199254740993"', '1.5'])(
  'keeps %s as it is',
  (text) => {
    const parsed = parseYaml(`a: [${text}]`);
    expect(parsed.ok && stringify(toExactJson(parsed.tree))).toBe(`{"a":[${text}]}`);
  },
);
