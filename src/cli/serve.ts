import { Command, Option } from 'commander';
import { SERVE_DEFAULTS, TLS_VERSIONS } from '../webhook/defaults.ts';
import { serve, type ServeSettings } from '../webhook/serve.ts';
import { DEFAULT_LIFETIMES, TLS_MODES } from '../webhook/tls/names.ts';
import { type ClusterFlags, connectTo, contextFlag, kubeconfigFlag } from './cluster-flags.ts';
import { certDirFlag, hostFlag, logLevelFlag, namespaceFlag, port, probePortFlag, seconds } from './flags.ts';
import { createLog } from './log.ts';
import { kwokVersionFlag, loadPolicy, policyFlag, type PolicyFlags, warnOnlyFlag } from './policy-flags.ts';
import { stopSignal } from './signals.ts';

const { caLifetime, leafLifetime, overlap } = DEFAULT_LIFETIMES;

export const command = new Command('serve')
  .summary('run the webhook')
  .description('Answers AdmissionReviews over HTTPS, at POST /mutate and POST /validate.')
  .addOption(hostFlag())
  .option('--port <port>', 'HTTPS: /mutate and /validate', port, SERVE_DEFAULTS.port)
  .addOption(probePortFlag())
  .addOption(certDirFlag())
  .addOption(
    new Option('--tls <mode>', 'self-managed keeps its own certificate; the others read --cert-dir').choices(
      TLS_MODES,
    ),
  )
  .addOption(
    new Option('--tls-min-version <version>', 'the oldest TLS to speak')
      .choices(TLS_VERSIONS)
      .default(SERVE_DEFAULTS.tlsMinVersion),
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
  .option('--ca-lifetime <seconds>', 'how long a CA is valid', seconds, caLifetime)
  .option('--leaf-lifetime <seconds>', 'how long a certificate is valid', seconds, leafLifetime)
  .option('--ca-overlap <seconds>', 'how long each step of a CA rotation stands', seconds, overlap)
  .addHelpText('after', '\nExample:\n  stagedoor certs && stagedoor serve')
  .action(run);

async function run(flags: ServeSettings & ClusterFlags & PolicyFlags & { logLevel: string }): Promise<void> {
  const stopped = stopSignal();
  const log = createLog(flags.logLevel);
  const policy = await loadPolicy(flags);
  const connect = connectTo.bind(null, flags);
  await serve(flags, { policy, log, connect, stopped });
}
