// The flags that `manifests` and `operator` share.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { dnsSubdomain, labelValue, malformed, type NameFormat, qualifiedName } from '../findings/names.ts';
import { type AdmissionSettings, DEFAULTS, type InCluster, minorOf, SINCE } from '../install/settings.ts';
import { TLS_MODES, type TlsMode } from '../tls/names.ts';
import { namespaceFlag, repeatable } from './flags.ts';
import { loadPolicy, policyFlag, type PolicyFlags, warnOnlyFlag } from './policy-flags.ts';

export interface InstallationFlags extends PolicyFlags {
  failurePolicy: AdmissionSettings['failurePolicy'];
  kubeVersion?: number;
  crds: boolean;
  image?: string;
  namespace: string;
  tls: TlsMode;
  replicas: number;
  nodeSelector?: Record<string, string>;
  imagePullSecret?: string[];
}

/** For a webhook anywhere. */
export function admissionFlags(): Option[] {
  return [
    new Option('--failure-policy <policy>', 'what becomes of Stages and hooks while the webhook is down')
      .choices(['fail', 'ignore'])
      .default(DEFAULTS.failurePolicy),
    warnOnlyFlag(),
    new Option('--kube-version <X.Y>', "the cluster's version; it matters below 1.28").argParser(
      minorVersion,
    ),
    new Option('--no-crds', 'leave out the ExecutionHook and HookAction CRDs'),
  ];
}

/** For a webhook in pods. */
export function podFlags(): Option[] {
  return [
    new Option('--image <image>', 'the image that you built from the Dockerfile').argParser(image),
    namespaceFlag(),
    new Option('--tls <mode>', 'who issues the certificate').choices(TLS_MODES).default(DEFAULTS.tls),
    new Option('--replicas <count>', 'how many pods').argParser(replicas).default(DEFAULTS.replicas),
    new Option('--node-selector <key=value>', 'a label of the nodes to use; may be repeated').argParser(
      labels,
    ),
    new Option('--image-pull-secret <name>', 'a Secret in the namespace; may be repeated').argParser(secrets),
    policyFlag(),
  ];
}

/** For the commands that look for an installation. */
export function foundNamespaceFlag(description: string): Option {
  return Object.assign(namespaceFlag().default(undefined), { description });
}

export function addFlags(command: Command, heading: string, flags: Option[]): void {
  for (const flag of flags) command.addOption(flag.helpGroup(heading));
}

export function admissionSettings(flags: InstallationFlags): AdmissionSettings {
  const { failurePolicy, warnOnly = false, kubeVersion: kubeMinor, crds } = flags;
  return { failurePolicy, warnOnly, kubeMinor, crds };
}

export async function inClusterSettings(flags: InstallationFlags, image: string): Promise<InCluster> {
  const { namespace, tls, replicas, nodeSelector = {}, imagePullSecret: pullSecrets = [] } = flags;
  const { text: policy } = await loadPolicy(flags);
  return { ...admissionSettings(flags), image, namespace, tls, replicas, nodeSelector, pullSecrets, policy };
}

function minorVersion(value: string): number {
  const minor = minorOf(value);
  if (minor === undefined) throw new InvalidArgumentError('Give a version of Kubernetes, such as 1.27.');
  if (minor >= SINCE.disruptionBudgets) return minor;
  throw new InvalidArgumentError(`An installation needs Kubernetes 1.${SINCE.disruptionBudgets} or later.`);
}

/** The API server takes any text as an image, and a pod that cannot start would block writes. */
function image(value: string): string {
  if (/^[\w[][\w.:/@[\]-]{0,510}\w$/.test(value) && !value.includes('//')) return value;
  throw new InvalidArgumentError('Give an image, such as registry.example.com/stagedoor:0.1.0.');
}

function replicas(value: string): number {
  if (/^[1-9]\d{0,2}$/.test(value)) return Number(value);
  throw new InvalidArgumentError('Give a number from 1 to 999.');
}

function labels(value: string, earlier: Record<string, string> = {}): Record<string, string> {
  const pairs = repeatable(value).map((pair): [string, string] => {
    const at = pair.indexOf('=');
    if (at === -1) throw new InvalidArgumentError('Write key=value, such as kubernetes.io/os=linux.');
    return [
      checked(pair.slice(0, at), 'label key', qualifiedName),
      checked(pair.slice(at + 1), 'label value', labelValue),
    ];
  });
  return { ...earlier, ...Object.fromEntries(pairs) };
}

function secrets(value: string, earlier: string[] = []): string[] {
  return [...new Set(repeatable(value, earlier))].map((name) => checked(name, 'Secret name', dnsSubdomain));
}

function checked(name: string, noun: string, format: NameFormat): string {
  if (!format.accepts(name)) throw new InvalidArgumentError(`${malformed(name, noun, format)}.`);
  return name;
}
