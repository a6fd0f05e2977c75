import { Command, InvalidArgumentError, Option } from 'commander';
import { atUrl, inCluster } from '../install/installation.ts';
import { authorityFor } from '../install/local-authority.ts';
import { type Manifest, toYaml } from '../install/manifest.ts';
import { operatorInstallation } from '../install/operator-manifests.ts';
import { resolveValues } from '../install/resolve-values.ts';
import { DEFAULT_VALUES } from '../install/values.ts';
import { certDirFlag, namespaceFlag } from './flags.ts';
import {
  addFlags,
  admissionFlags,
  givenValues,
  type InstallationFlags,
  podFlags,
} from './installation-flags.ts';

interface Flags extends InstallationFlags {
  namespace: string;
  operator?: boolean;
  url?: URL;
  certDir: string;
}

const EXAMPLES = `
Examples:
  stagedoor manifests --image registry.example.com/stagedoor:0.3.0 | kubectl apply -f -
  stagedoor manifests --operator --namespace platform --values values.yaml | kubectl apply -f -
  stagedoor manifests --url https://127.0.0.1:8443 | kubectl apply -f -`;

/** Any of these says that the webhook runs in pods. */
const IN_CLUSTER = ['image', 'values', 'valuesJson'];

const POD_FLAGS = [
  ...podFlags(),
  namespaceFlag(),
  new Option('--operator', 'print the operator, which then installs the webhook'),
];
const URL_FLAGS = [
  new Option('--url <url>', 'where the API server finds "stagedoor serve"').argParser(webhookUrl),
  certDirFlag(),
];

export const command = new Command('manifests')
  .summary('print an installation')
  .description('Prints the objects of an installation as YAML, in the order in which to apply them.')
  .addHelpText('after', EXAMPLES)
  .action(async (flags: Flags) => void process.stdout.write(toYaml(await installation(flags))));
addFlags(command, 'For a webhook in the cluster:', POD_FLAGS);
addFlags(command, 'For a webhook outside it:', URL_FLAGS);
addFlags(command, 'For both:', admissionFlags());

async function installation(flags: Flags): Promise<Manifest[]> {
  const { url } = flags;
  // STAGEDOOR_URL may be set for another command, so a typed --image or --values wins over it.
  if (url && (isTyped('url') || !IN_CLUSTER.some(isTyped))) {
    refuseTyped(
      POD_FLAGS,
      'is for a webhook in the cluster; with --url, "stagedoor serve" takes the settings',
    );
    const authority = authorityFor(url, flags.certDir);
    return atUrl({
      warnOnly: false,
      timeoutSeconds: DEFAULT_VALUES.timeoutSeconds,
      ...flags,
      authority,
      url: url.href.replace(/\/+$/, ''),
    });
  }
  if (IN_CLUSTER.every((key) => command.getOptionValue(key) === undefined)) {
    throw new Error(
      'say where the webhook runs: --image IMAGE in the cluster, or --url https://HOST:PORT outside it',
    );
  }
  refuseTyped(URL_FLAGS, 'goes with --url; in the cluster, --tls chooses who issues the certificate');
  const settings = resolveValues(await givenValues(command), flags.namespace);
  return flags.operator ? operatorInstallation(settings) : inCluster(settings);
}

function isTyped(key: string): boolean {
  return command.getOptionValueSource(key) === 'cli';
}

function refuseTyped(flags: Option[], reason: string): void {
  const typed = flags.find((flag) => isTyped(flag.attributeName()));
  if (typed) throw new Error(`--${typed.name()} ${reason}`);
}

function webhookUrl(value: string): URL {
  const url = URL.canParse(value) ? new URL(value) : undefined;
  if (url?.protocol !== 'https:') throw new InvalidArgumentError('Write https://HOST:PORT.');
  if (url.href !== url.origin + url.pathname) {
    throw new InvalidArgumentError('The API server takes no user, query or fragment in a webhook URL.');
  }
  if (/\/(mutate|validate)\/*$/.test(url.pathname)) {
    throw new InvalidArgumentError('Leave out /mutate and /validate, which are added for you.');
  }
  return url;
}
