import { expect, it } from 'vitest';
import { Summary } from '../../src/offline/report/format.ts';
import { MAX_RESULTS, sarifFormat } from '../../src/offline/report/sarif.ts';
import { findingsIn, STAGE } from './checking.ts';

it('gives each object of a cluster a physical location and a fingerprint of its own', async () => {
  const [found] = await findingsIn(`${STAGE}  weight: -1\n`);
  const objects = [
    { kind: 'Stage', name: 'a' },
    { kind: 'HookAction', namespace: 'db', name: 'a' },
  ];
  const results = objects.map((object) =>
    JSON.parse(sarifFormat('1', []).finding({ ...found, object, location: undefined }, true)),
  );
  expect(results.map(({ locations }) => locations[0].physicalLocation)).toMatchObject([
    { artifactLocation: { uri: 'cluster/Stage/a' }, region: { startLine: 1, startColumn: 1 } },
    { artifactLocation: { uri: 'cluster/HookAction/db/a' } },
  ]);
  expect(results[0].partialFingerprints).not.toEqual(results[1].partialFingerprints);
});

it.each([
  ['"{{ .a }}" at [0]', '"{{{{ .a }}}}" at [0]'],
  ['see [a\\](https://example.com)', 'see \\[a\\\\\\](https://example.com)'],
])('keeps %s from being read as a placeholder or a link', async (message, escaped) => {
  const [found] = await findingsIn(`${STAGE}  weight: -1\n`);
  const finding = found.finding.rule.at(found.finding.path, message);
  const result = JSON.parse(sarifFormat('1', []).finding({ ...found, finding }, true));
  expect(result.message.text).toBe(`spec.weight: ${escaped}`);
});

it('lists no more results than GitHub takes, and says so', async () => {
  const [found] = await findingsIn(`${STAGE}  weight: -1\n`);
  const format = sarifFormat('1', []);
  const results = Array.from({ length: MAX_RESULTS + 2 }, (_, index) => format.finding(found, index === 0));
  const [run] = JSON.parse(format.opening + results.join('') + format.closing(new Summary())).runs;
  expect(run.results).toHaveLength(25_000);
  expect(run.invocations[0].toolExecutionNotifications[0].message.text).toContain('leaves out 2 more');
});
