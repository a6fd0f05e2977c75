// The flags that `manifests` and `operator` share. Each stands for one of the values.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { dnsSubdomain, labelValue, malformed, type NameFormat, qualifiedName } from '../core/names.ts';
import { messageOf } from '../core/wording.ts';
import { type Given, mergeValues, parseValues, readValues } from '../install/resolve-values.ts';
import { type AdmissionSettings, minorOf, SINCE } from '../install/settings.ts';
import { DEFAULT_VALUES, FAILURE_POLICIES, imageSchema, MAX_REPLICAS } from '../install/values.ts';
import { readPolicy } from '../offline/input/policy.ts';
import { TLS_MODES } from '../webhook/tls/names.ts';
import { countUpTo, repeatable } from './flags.ts';
import { kwokVersionFlag, policyFlag, type PolicyFlags, warnOnlyFlag } from './policy-flags.ts';

export interface InstallationFlags
  extends PolicyFlags, Omit<AdmissionSettings, 'warnOnly' | 'timeoutSeconds'> {
  values?: string[];
  valuesJson?: Given;
  image?: string;
  imagePullSecret?: string[];
}

/** The values whose flags have the same name and form. */
const SAME_AS_FLAGS = [
  ...['image', 'tls', 'replicas', 'nodeSelector', 'kwokVersion'],
  ...['failurePolicy', 'warnOnly', 'kubeVersion', 'crds'],
];

/** For a webhook anywhere. */
export function admissionFlags(): Option[] {
  return [
    new Option('--failure-policy <policy>', 'what becomes of Stages and hooks while the webhook is down')
      .choices(FAILURE_POLICIES)
      .default(DEFAULT_VALUES.failurePolicy),
    warnOnlyFlag(),
    new Option('--kube-version <X.Y>', "the cluster's version; it matters below 1.28").argParser(kubeVersion),
    new Option('--no-crds', 'leave out the ExecutionHook and HookAction CRDs'),
  ];
}

/** For a webhook in pods. */
export function podFlags(): Option[] {
  return [
    new Option('--values <file>', "the Helm chart's values; may be repeated, and a flag wins").argParser(
      repeatable,
    ),
    new Option('--values-json <json>', 'more values, as text').argParser(inlineValues),
    new Option('--image <image>', 'the image that you built from the Dockerfile').argParser(image),
    new Option('--tls <mode>', 'who issues the certificate').choices(TLS_MODES).default(DEFAULT_VALUES.tls),
    new Option('--replicas <count>', 'how many pods')
      .argParser(countUpTo(MAX_REPLICAS))
      .default(DEFAULT_VALUES.replicas),
    new Option('--node-selector <key=value>', 'a label of the nodes to use; may be repeated').argParser(
      labels,
    ),
    new Option('--image-pull-secret <name>', 'a Secret in the namespace; may be repeated').argParser(secrets),
    policyFlag(),
    kwokVersionFlag(),
  ];
}

export function addFlags(command: Command, heading: string, flags: Option[]): void {
  for (const flag of flags) command.addOption(flag.helpGroup(heading));
}

/** The values that were given, without defaults. A flag or its variable wins over the file. */
export async function givenValues(command: Command): Promise<Given> {
  const flags = command.opts<InstallationFlags>();
  const isGiven = (key: string): boolean =>
    ![undefined, 'default'].includes(command.getOptionValueSource(key));
  const files = await Promise.all((flags.values ?? []).map(readValues));
  return {
    ...[...files, flags.valuesJson ?? {}].reduce(mergeValues),
    ...Object.fromEntries(SAME_AS_FLAGS.filter(isGiven).map((key) => [key, command.getOptionValue(key)])),
    ...(flags.imagePullSecret && { imagePullSecrets: flags.imagePullSecret }),
    ...(flags.policy !== undefined && { policy: (await readPolicy(flags.policy)).text }),
  };
}

function inlineValues(text: string): Given {
  try {
    return parseValues(text);
  } catch (error) {
    throw new InvalidArgumentError(`${messageOf(error)}.`);
  }
}

function kubeVersion(value: string): string {
  const minor = minorOf(value);
  if (minor === undefined) throw new InvalidArgumentError('Give a version of Kubernetes, such as 1.27.');
  if (minor >= SINCE.disruptionBudgets) return `1.${minor}`;
  throw new InvalidArgumentError(`An installation needs Kubernetes 1.${SINCE.disruptionBudgets} or later.`);
}

function image(value: string): string {
  if (imageSchema.safeParse(value).success) return value;
  throw new InvalidArgumentError('Give an image, such as registry.example.com/stagedoor:0.3.0.');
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
