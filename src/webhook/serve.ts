// Puts the webhook together: the server, its certificates, its probes and its access to the cluster.
import type { X509Certificate } from 'node:crypto';
import fs from 'node:fs';
import type { Logger } from 'pino';
import type { ClusterAccess } from '../admission/admit.ts';
import type { Policy } from '../admission/policy.ts';
import type { Cluster } from '../cluster/cluster.ts';
import type { LiveFacts } from '../cluster/facts/live-facts.ts';
import type { CallListener } from '../cluster/transport.ts';
import { messageOf } from '../core/wording.ts';
import type { TlsVersion } from './defaults.ts';
import { LIMITS } from './server/limits.ts';
import { Metrics } from './server/metrics.ts';
import { startProbes } from './server/probes.ts';
import { Webhook } from './server/webhook.ts';
import { apiServerClock } from './tls/clock.ts';
import { watchCertificateFiles } from './tls/files.ts';
import { type CertificateSource, readCertificates } from './tls/key-pair.ts';
import type { TlsMode } from './tls/names.ts';

/** docs/configuration.md describes each of these. */
export interface ServeSettings {
  readonly host: string;
  readonly port: number;
  readonly probePort: number;
  readonly certDir: string;
  readonly tls?: TlsMode;
  readonly tlsMinVersion: TlsVersion;
  readonly clientCa?: string;
  readonly cluster?: boolean;
  /** The file that the policy came from. */
  readonly policy?: string;
  readonly shutdownDelay: number;
  readonly namespace: string;
  readonly caLifetime: number;
  readonly leafLifetime: number;
  readonly caOverlap: number;
}

interface Context {
  readonly policy: Policy;
  readonly log: Logger;
  readonly connect: (onCall: CallListener) => Promise<Cluster>;
  readonly stopped: Promise<NodeJS.Signals>;
}

/** scripts/build.js puts it beside this file's bundle. */
const WORKER_FILE = new URL('worker.js', import.meta.url);

/** Serves until `stopped` resolves, and then drains. */
export async function serve(
  settings: ServeSettings,
  { policy, log, connect, stopped }: Context,
): Promise<void> {
  const metrics = new Metrics();
  const clientCa = settings.clientCa === undefined ? undefined : readClientCa(settings.clientCa);
  const cluster =
    settings.cluster || settings.tls === 'self-managed' ? await connect(metrics.countApiCall) : undefined;
  const access = cluster && settings.cluster ? await clusterAccess(cluster, policy, log) : undefined;

  const webhook = new Webhook({
    limits: LIMITS,
    workerFile: WORKER_FILE,
    policy,
    log,
    metrics,
    clientCa,
    tlsMinVersion: settings.tlsMinVersion,
    cluster: access,
  });
  const certificates = await certificateSource(settings, cluster, webhook, log);
  const { host } = settings;
  const port = await webhook.listen(host, settings.port);
  const whyUnready = (): string | undefined => webhook.whyUnready();
  const probes = await startProbes({
    host,
    port: settings.probePort,
    registry: metrics.registry,
    whyUnready,
  });
  log.info({ file: settings.policy, ...policyFields(policy) }, 'policy in force');
  if (!settings.cluster) log.info('skipping the rules that ask the API server; --cluster turns them on');
  log.info({ host, port, probePort: probes.port }, 'serving');

  const signal = await stopped;
  log.info({ signal }, 'shutting down');
  // Only a cluster needs time to stop sending; someone who pressed Ctrl-C does not.
  await webhook.drain(signal === 'SIGTERM' ? settings.shutdownDelay * 1000 : 0);
  certificates.stop();
  access?.facts.stop();
  cluster?.close();
  await probes.close();
}

async function clusterAccess(
  cluster: Cluster,
  { kwokServiceAccount }: Policy,
  log: Logger,
): Promise<ClusterAccess & { facts: LiveFacts }> {
  const { LiveFacts } = await import('../cluster/facts/live-facts.ts');
  const { accessReview } = await import('../cluster/facts/access-review.ts');
  const { StageList } = await import('../cluster/stage-list.ts');
  const facts = new LiveFacts(cluster, kwokServiceAccount, (reason) =>
    log.warn({ reason }, 'could not ask the API server; some warnings may be left out'),
  );
  return { facts, review: accessReview(cluster), stages: new StageList(cluster) };
}

async function certificateSource(
  settings: ServeSettings,
  cluster: Cluster | undefined,
  webhook: Webhook,
  log: Logger,
): Promise<CertificateSource> {
  if (!cluster || settings.tls !== 'self-managed') {
    return watchCertificateFiles(settings.certDir, webhook, log, cluster && apiServerClock(cluster, log));
  }
  const { selfManagedCertificates } = await import('./tls/self-managed/index.ts');
  const { namespace, caLifetime, leafLifetime, caOverlap: overlap } = settings;
  return selfManagedCertificates(cluster, { namespace, caLifetime, leafLifetime, overlap }, webhook, log);
}

/** Node would take a file with no certificate in it, and then turn every caller away. */
function readClientCa(file: string): X509Certificate[] {
  try {
    const certificates = readCertificates(fs.readFileSync(file, 'utf8'));
    if (certificates.length === 0) throw new Error('it has no BEGIN CERTIFICATE line');
    return certificates;
  } catch (error) {
    throw new Error(`--client-ca ${file} is no certificate in PEM: ${messageOf(error)}`, { cause: error });
  }
}

/** What is in force, for the start-up log. */
function policyFields({ rules, defaults, templateFunctions, ...rest }: Policy): object {
  return {
    ...rest,
    rules: Object.fromEntries(rules),
    defaults: Object.fromEntries(defaults),
    templateFunctions: [...templateFunctions],
  };
}
