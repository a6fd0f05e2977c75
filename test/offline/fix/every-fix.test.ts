// Holds every fix to its promise, however the file is written. The library `yaml` writes and reads the files.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import YAML from 'yaml';
import { catalogue } from '../../../src/offline/catalogue/index.ts';
import { exampleText } from '../../../src/offline/catalogue/reference.ts';
import { rowsOf } from '../../behaviour/rows.ts';
import '../../support/seed.ts';
import { briefOf, findingsIn } from '../checking.ts';
import { CODE_MISTAKES } from './code-mistakes.ts';
import { fixed } from './fixing.ts';
import { MISTAKES } from './mistakes.ts';

const ROWS = [...MISTAKES, ...CODE_MISTAKES];

const yamlStyle = fc.record({
  defaultStringType: fc.constantFrom('PLAIN', 'QUOTE_SINGLE', 'QUOTE_DOUBLE', 'BLOCK_LITERAL'),
  defaultKeyType: fc.constantFrom('PLAIN', 'QUOTE_SINGLE', 'QUOTE_DOUBLE'),
  collectionStyle: fc.constantFrom('block', 'block', 'flow'),
  indent: fc.integer({ min: 2, max: 4 }),
  indentSeq: fc.boolean(),
  lineWidth: fc.constantFrom(0, 80),
  blockQuote: fc.constantFrom('literal', false),
});
const style = fc.oneof(
  { weight: 4, arbitrary: yamlStyle },
  { weight: 1, arbitrary: fc.record({ json: fc.constantFrom(0, 2) }) },
);
const form = fc.record({
  style,
  outer: fc.option(style, { freq: 2 }),
  lineEnd: fc.constantFrom('\n', '\r\n'),
});

function write(object, options) {
  if ('json' in options) return `${JSON.stringify(object, null, options.json)}\n`;
  return `# first\n${YAML.stringify(object, { ...options, version: '1.1', aliasDuplicateObjects: false })}# last\n`;
}

const read = (text) => YAML.parse(text.replaceAll('\r\n', '\n'), { version: '1.1' });
const inConfigMap = (text) => ({ apiVersion: 'v1', kind: 'ConfigMap', data: { 'stages.yaml': text } });
const errorsIn = (findings) =>
  findings.filter(({ level }) => level === 'error').map(({ finding }) => finding.rule.id);

describe.each(ROWS.map((row, index) => ({ ...row, index, name: row.code ?? index })))(
  '$rule, row $name',
  (row) => {
    const { rule, bad, good } = row;
    const mayBeEmbedded =
      bad.kind === 'Stage' && bad.apiVersion?.startsWith('kwok.x') && bad.spec.resourceRef?.apiGroup;

    it(good ? 'is fixed in every form of file' : 'is left alone', async () => {
      const property = fc.asyncProperty(form, async ({ style, outer: drawn, lineEnd }) => {
        const outer = row.inConfigMap ? (drawn ?? style) : mayBeEmbedded && drawn;
        const inner = write(bad, style);
        const before = (outer ? write(inConfigMap(inner), outer) : inner).replaceAll('\n', lineEnd);
        expect((await findingsIn(before)).map(({ finding }) => finding.rule.id)).toContain(rule);

        const { text, left, failures } = await fixed(before);
        expect(failures).toEqual([]);
        if (!good) return void expect(text).toBe(before);
        const innerAfter = outer ? read(text).data['stages.yaml'] : text;
        expect(read(innerAfter), before).toEqual(good);
        expect(left.map(briefOf)).toEqual([]);
        if ('json' in style) expect(JSON.parse(innerAfter)).toEqual(good);
        expect(text.match(/# (first|last)/g)).toEqual(before.match(/# (first|last)/g));
        expect(new Set(text.match(/\r?\n/g))).toEqual(new Set([lineEnd]));
        expect((await fixed(text)).text).toBe(text);
      });
      // The mistakes in code are many, and all are edited in the same way.
      await fc.assert(property, {
        numRuns: good ? (row.code ? 3 : 15) : 1,
        seed: fc.readConfigureGlobal().seed + row.index,
      });
    });
  },
);

it('has a row for each rule that is marked as having a fix, and for no other', () => {
  const marked = [...catalogue.values()].filter(({ fixable }) => fixable).map(({ id }) => id);
  expect(new Set(ROWS.filter(({ good }) => good).map(({ rule }) => rule))).toEqual(new Set(marked));
});

it('brings no error into the examples and the recorded mistakes, and ends in one run', async () => {
  const rows = [...rowsOf('mistakes'), ...rowsOf('trials')];
  const texts = [
    ...[...catalogue.values()].map(({ bad }) => exampleText(bad)),
    ...rows.map(({ crd, stages }) => [crd, ...stages].filter(Boolean).map(exampleText).join('---\n')),
  ];
  let changed = 0;
  for (const before of texts) {
    const { text, left, failures } = await fixed(before);
    expect(failures).toEqual([]);
    if (text === before) continue;
    changed++;
    const found = await findingsIn(before);
    const unmarked = found.filter(({ finding }) => finding.fix.length > 0 && !finding.rule.fixable);
    expect(unmarked.map(({ finding }) => finding.rule.id)).toEqual([]);
    expect(errorsIn(found), text).toEqual(expect.arrayContaining(errorsIn(left)));
    expect((await fixed(text)).text).toBe(text);
  }
  expect(changed).toBeGreaterThan(20);
}, 60_000);
