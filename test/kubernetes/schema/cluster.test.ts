import fs from 'node:fs';
import { expect, it } from 'vitest';
import { findBuiltIn } from '../../../src/kubernetes/schema/built-in.ts';
import { readOpenApi } from '../../../src/kubernetes/schema/from-openapi.ts';
import { fits } from '../../../src/kubernetes/schema/value.ts';
import { DEFAULT_VERSION } from '../../support/binaries.ts';
import { SNAPSHOT_FILE, snapshotOf } from '../../support/snapshot.ts';
import { describeWithCluster } from '../../support/with-cluster.ts';

describeWithCluster(
  'schemas, against the API server',
  (server) => {
    it('has a snapshot that is not stale; `npm run snapshot` renews it', async () => {
      expect((await snapshotOf(server)).split('\n')).toEqual(
        fs.readFileSync(SNAPSHOT_FILE, 'utf8').split('\n'),
      );
    });

    it('reads the same fields from OpenAPI as from the snapshot', async () => {
      const name = { group: '', version: 'v1', kind: 'Service' };
      const served = readOpenApi(await server.must('GET', '/openapi/v3/api/v1'), name);
      expect(served.get('Service')).toEqual(findBuiltIn(name)?.schema);
    });

    const dryRun = async (resource: string, object: object) =>
      (
        await server.request('POST', `/api/v1/namespaces/default/${resource}?dryRun=All`, {
          metadata: { name: 'a' },
          ...object,
        })
      ).status !== 400;

    it.each([
      '8Gi',
      '8GB',
      '8gi',
      '1.5',
      '.5m',
      '5.',
      '1e3',
      '1E',
      '1K',
      'Gi',
      ' 1 ',
      '1 Gi',
      '+1k',
      '',
      '-',
      2.5,
      true,
    ])('takes %j for a quantity if the API server does', async (cpu) => {
      const decodes = await dryRun('resourcequotas', { spec: { hard: { cpu } } });
      expect(fits(cpu, { type: 'string', format: 'quantity' })).toBe(decodes);
    });

    it.each(['', 'YQ==', 'YQ', 'YWJj\nYWJj\n', 'a b=', 'a-_b'])(
      'takes %j for base64 if the API server does',
      async (a) => {
        expect(fits(a, { type: 'string', format: 'byte' })).toBe(await dryRun('secrets', { data: { a } }));
      },
    );

    it.each([
      '2026-01-02T03:04:05Z',
      '2026-01-02T03:04:05.123456789+01:00',
      '2026-01-02T03:04Z',
      '2026-02-30T03:04:05Z',
      '2026-01-02 03:04:05Z',
      '2026-01-02',
    ])('takes %j for a time if the API server does', async (lastTimestamp) => {
      expect(fits(lastTimestamp, { type: 'string', format: 'date-time' })).toBe(
        await dryRun('events', { lastTimestamp }),
      );
    });
  },
  { version: DEFAULT_VERSION },
);
