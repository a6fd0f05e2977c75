import type { X509Certificate } from 'node:crypto';
import fs from 'node:fs';
import { Command, Option } from 'commander';
import type { Logger } from 'pino';
import type { Policy } from '../admission/policy.ts';
import type { Cluster } from '../cluster/cluster.ts';
import type { LiveFacts } from '../cluster/facts/live-facts.ts';
import type { AccessReview } from '../kubernetes/permission.ts';
import { LIMITS } from '../webhook/server/limits.ts';
import { Metrics } from '../webhook/server/metrics.ts';
import { startProbes } from '../webhook/server/probes.ts';
import { type TlsVersion, Webhook } from '../webhook/server/webhook.ts';
import { messageOf } from '../core/text/phrases.ts';
import { apiServerClock } from '../webhook/tls/clock.ts';
import { watchCertificateFiles } from '../webhook/tls/files.ts';
import { readCertificates } from '../webhook/tls/key-pair.ts';
import { DEFAULT_LIFETIMES, TLS_MODES, type TlsMode } from '../webhook/tls/names.ts';
import type { CertificateSource } from '../webhook/tls/source.ts';
import { type ClusterFlags, connectTo, contextFlag, kubeconfigFlag } from './cluster-flags.ts';
import { certDirFlag, hostFlag, logLevelFlag, namespaceFlag, port, probePortFlag, seconds } from './flags.ts';
import { createLog } from './log.ts';
import {
  kwokVersionFlag,
  loadPolicy,
  policyFields,
  policyFlag,
  type PolicyFlags,
  warnOnlyFlag,
} from './policy-flags.ts';
import { stopSignal } from './signals.ts';

interface Flags extends ClusterFlags, PolicyFlags {
  host: string;
  port: number;
  probePort: number;
  certDir: string;
  tls?: TlsMode;
  tlsMinVersion: TlsVersion;
  clientCa?: string;
  cluster?: boolean;
  shutdownDelay: number;
  logLevel: string;
  namespace: string;
  caLifetime: number;
  leafLifetime: number;
  caOverlap: number;
}

/** scripts/build.js puts it beside this file's bundle. */
const WORKER_FILE = new URL('worker.js', import.meta.url);

export const command = new Command('serve')
  .summary('run the webhook')
  .description('Answers AdmissionReviews over HTTPS, at POST /mutate and POST /validate.')
  .addOption(hostFlag())
  .option('--port <port>', 'HTTPS: /mutate and /validate', port, 8443)
  .addOption(probePortFlag())
  .addOption(certDirFlag())
  .addOption(
    new Option('--tls <mode>', 'self-managed keeps its own certificate; the others read --cert-dir').choices(
      TLS_MODES,
    ),
  )
  .addOption(
    new Option('--tls-min-version <version>', 'the oldest TLS to speak')
      .choices(['1.2', '1.3'])
      .default('1.2'),
  )
  .option('--client-ca <file>', 'accept only callers with a certificate from this CA')
  .option('--cluster', 'also run the rules that ask the API server')
  .addOption(policyFlag())
  .addOption(warnOnlyFlag())
  .addOption(kwokVersionFlag())
  .option('--shutdown-delay <seconds>', 'how long to serve on after SIGTERM', seconds, 0)
  .addOption(logLevelFlag())
  .addOption(kubeconfigFlag())
  .addOption(contextFlag())
  .optionsGroup('With --tls self-managed:')
  .addOption(namespaceFlag())
  .option('--ca-lifetime <seconds>', 'how long a CA is valid', seconds, DEFAULT_LIFETIMES.caLifetime)
  .option(
    '--leaf-lifetime <seconds>',
    'how long a certificate is valid',
    seconds,
    DEFAULT_LIFETIMES.leafLifetime,
  )
  .option(
    '--ca-overlap <seconds>',
    'how long each step of a CA rotation stands',
    seconds,
    DEFAULT_LIFETIMES.overlap,
  )
  .addHelpText('after', '\nExample:\n  stagedoor certs && stagedoor serve')
  .action(serve);

async function serve(flags: Flags): Promise<void> {
  const stopped = stopSignal();
  const log = createLog(flags.logLevel);
  const { policy } = await loadPolicy(flags);
  const metrics = new Metrics();
  const clientCa = flags.clientCa === undefined ? undefined : readClientCa(flags.clientCa);
  const cluster =
    flags.cluster || flags.tls === 'self-managed'
      ? await connectTo(flags, (method, code) => metrics.apiCalls.inc({ method, code }))
      : undefined;
  const access = cluster && flags.cluster ? await clusterAccess(cluster, policy, log) : undefined;

  const webhook = new Webhook({
    limits: LIMITS,
    workerFile: WORKER_FILE,
    policy,
    log,
    metrics,
    clientCa,
    tlsMinVersion: flags.tlsMinVersion,
    cluster: access,
  });
  const certificates = await certificateSource(flags, cluster, webhook, log);
  const { host } = flags;
  const port = await webhook.listen(host, flags.port);
  const whyUnready = (): string | undefined => webhook.whyUnready();
  const probes = await startProbes({ host, port: flags.probePort, registry: metrics.registry, whyUnready });
  log.info({ file: flags.policy, ...policyFields(policy) }, 'policy in force');
  if (!flags.cluster) log.info('skipping the rules that ask the API server; --cluster turns them on');
  log.info({ host, port, probePort: probes.port }, 'serving');

  const signal = await stopped;
  log.info({ signal }, 'shutting down');
  // Only a cluster needs time to stop sending; someone who pressed Ctrl-C does not.
  await webhook.drain(signal === 'SIGTERM' ? flags.shutdownDelay * 1000 : 0);
  certificates.stop();
  access?.facts.stop();
  cluster?.close();
  await probes.close();
}

async function clusterAccess(
  cluster: Cluster,
  { kwokServiceAccount }: Policy,
  log: Logger,
): Promise<{ facts: LiveFacts; review: AccessReview }> {
  const { LiveFacts } = await import('../cluster/facts/live-facts.ts');
  const { accessReview } = await import('../cluster/facts/access-review.ts');
  const facts = new LiveFacts(cluster, kwokServiceAccount, (reason) =>
    log.warn({ reason }, 'could not ask the API server; some warnings may be left out'),
  );
  return { facts, review: accessReview(cluster) };
}

async function certificateSource(
  flags: Flags,
  cluster: Cluster | undefined,
  webhook: Webhook,
  log: Logger,
): Promise<CertificateSource> {
  if (!cluster || flags.tls !== 'self-managed') {
    return watchCertificateFiles(flags.certDir, webhook, log, cluster && apiServerClock(cluster, log));
  }
  const { selfManagedCertificates } = await import('../webhook/tls/self-managed/index.ts');
  const { namespace, caLifetime, leafLifetime, caOverlap: overlap } = flags;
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
