// The real server in this process, for tests that need other limits than the command's.
import fs from 'node:fs';
import path from 'node:path';
import { pino } from 'pino';
import { STANDARD_POLICY } from '../../src/admission/policy.ts';
import { type Limits, LIMITS } from '../../src/webhook/server/limits.ts';
import { Metrics } from '../../src/webhook/server/metrics.ts';
import { Webhook, type WebhookOptions } from '../../src/webhook/server/webhook.ts';
import { watchCertificateFiles } from '../../src/webhook/tls/files.ts';
import { jsonRequest } from './json-request.ts';
import { localCertificates, WORKER_FILE } from './stagedoor.ts';

let certificates: Promise<string> | undefined;

export type InProcess = Awaited<ReturnType<typeof startWebhook>>;

/** Unless `limits` has one, there is no deadline to speak of: no test measures speed. */
export async function startWebhook(limits: Partial<Limits> = {}, options: Partial<WebhookOptions> = {}) {
  const logged: Record<string, unknown>[] = [];
  const log = pino({ level: 'debug' }, { write: (line) => logged.push(JSON.parse(line)) });
  const metrics = new Metrics();
  const webhook = new Webhook({
    policy: STANDARD_POLICY,
    log,
    metrics,
    workerFile: WORKER_FILE,
    limits: { ...LIMITS, deadline: 100_000, comparison: 100_000, ...limits },
    ...options,
  });
  const certDir = await (certificates ??= localCertificates());
  watchCertificateFiles(certDir, webhook, log).stop();
  const port = await webhook.listen('127.0.0.1', 0);
  const ca = fs.readFileSync(path.join(certDir, 'ca.crt'));
  const post = (route: string, body: unknown, tls: object = {}) =>
    jsonRequest(`https://127.0.0.1:${port}${route}`, { method: 'POST', ca, ...tls }, body);
  return {
    port,
    certDir,
    post,
    logged,
    metrics: () => metrics.registry.metrics(),
    stop: () => webhook.drain(0),
  };
}
