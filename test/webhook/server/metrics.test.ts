import fs from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import manifest from '../../../package.json' with { type: 'json' };
import { stage } from '../../../src/kinds/stage/example.ts';
import { Metrics } from '../../../src/webhook/server/metrics.ts';
import { review } from '../../support/review.ts';
import { ROOT, serve } from '../../support/stagedoor.ts';

it('counts reviews, findings and certificates, under labels of its own', async () => {
  const webhook = await serve({ args: ['--warn-only'] });
  onTestFinished(() => webhook.stop());
  await webhook.post('/mutate', review(stage({})));
  await webhook.post('/validate', review(stage({ weight: -1 })));
  await webhook.post('/validate', review({ apiVersion: 'v1', kind: 'Injected"} 1' }));
  await webhook.post('/validate', 'nonsense');

  const metrics = await webhook.metrics();
  expect(metrics.split('\n')).toEqual(
    expect.arrayContaining([
      'stagedoor_reviews_total{phase="mutate",kind="Stage",operation="CREATE",outcome="patched"} 1',
      'stagedoor_reviews_total{phase="validate",kind="Stage",operation="CREATE",outcome="waived"} 1',
      'stagedoor_reviews_total{phase="validate",kind="other",operation="CREATE",outcome="allowed"} 1',
      'stagedoor_review_duration_seconds_count{phase="validate"} 2',
      'stagedoor_findings_total{rule="stage/negative",outcome="waived"} 1',
      'stagedoor_bad_requests_total 1',
      'stagedoor_worker_queue_length 0',
      'stagedoor_worker_restarts_total{reason="time"} 0',
      `stagedoor_build_info{version="${manifest.version}"} 1`,
      'stagedoor_certificate_reloads_total 1',
      'stagedoor_certificate_reload_failures_total 0',
    ]),
  );
  expect(metrics).not.toContain('Injected');
  const expiry = Number(/^stagedoor_certificate_expiry_timestamp_seconds (\d+)/m.exec(metrics)?.[1]);
  expect(expiry * 1000).toBeGreaterThan(Date.now());
});

it('documents each of its metrics, and alerts on no other', () => {
  const read = (file: string) => fs.readFileSync(`${ROOT}/${file}`, 'utf8').replaceAll('_bucket', '');
  const namesIn = (...files: string[]) =>
    new Set(files.flatMap((file) => read(file).match(/stagedoor_\w+/g)));
  const all = new Metrics().registry.getMetricsAsArray().map(({ name }) => name);
  const ours = new Set(all.filter((name) => name.startsWith('stagedoor_')));
  expect(namesIn('docs/configuration.md', 'docs/certificates.md')).toEqual(ours);
  expect(all).toEqual(expect.arrayContaining([...namesIn('monitoring/alerts.yaml')]));
});
