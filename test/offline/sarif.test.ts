import { expect, it } from 'vitest';
import { sarifFormat } from '../../src/offline/report/sarif.ts';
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
