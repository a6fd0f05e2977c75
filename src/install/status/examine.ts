// Whether admission reaches us, and if not, why.
import { unlessForbidden } from '../../cluster/errors.ts';
import { series } from '../../core/wording.ts';
import { decodeCertificates, isTrustedBy } from '../../webhook/tls/key-pair.ts';
import { AGGREGATED_ROLES, CONFIGURATIONS, type Entry } from '../inventory.ts';
import { isOperatorReady } from '../live/deployment.ts';
import { type InstallContext, type LiveObject, read, titleOf } from '../live/objects.ts';
import { isPausedByUser, readNamespace } from '../live/pause.ts';
import { webhooksOf } from '../live/webhooks.ts';
import { type Backend, backendAt, backendInCluster } from './backend.ts';
import { expiryUnder, whyUnusable } from './certificate.ts';
import { narrowings } from './configuration.ts';
import { type Probe, probeAll } from './probe.ts';

export interface Report {
  backend: Backend;
  probes: Probe[];
  /** When the certificate or its CA expires. */
  notAfter: Date | undefined;
  /** Why admission does not work. Empty if it does. */
  causes: string[];
  /** Faults that do not stop admission. */
  warnings: string[];
  operator: 'paused' | 'running' | undefined;
}

interface Configuration {
  entry: Entry;
  live: LiveObject | undefined;
  /** Each webhook's `caBundle`, or "" if it has none. */
  bundles: string[];
}

const SWITCHED_OFF =
  "admission is switched off: the API server needs the plugins MutatingAdmissionWebhook and ValidatingAdmissionWebhook (kwokctl's --kube-admission)";

/** It throws if it cannot tell. */
export async function examine(context: InstallContext): Promise<Report> {
  const configurations = await Promise.all(CONFIGURATIONS.map((entry) => readConfiguration(context, entry)));
  const webhooks = configurations.flatMap(({ live }) => webhooksOf(live));
  const url = webhooks.find(({ clientConfig }) => clientConfig.url)?.clientConfig.url;
  const namespace = await readNamespace(context).catch(unlessForbidden);
  const [backend, probes] = await Promise.all([
    url === undefined ? backendInCluster(context) : backendAt(new URL(url)),
    probeAll(namespace ? context : { ...context, namespace: 'default' }, webhooks),
  ]);
  const narrowed = configurations.flatMap(({ entry, live }) => (live ? narrowings(entry, live) : []));
  const causes = diagnose(probes, configurations, backend, narrowed);

  const running = (await isOperatorReady(context)) ? 'running' : undefined;
  return {
    backend,
    probes,
    notAfter: earliestExpiry(probes, configurations, backend),
    causes,
    warnings: causes.length > 0 ? [] : [...narrowed, ...(await unsafeRoles(context, probes))],
    operator: isPausedByUser(namespace) ? 'paused' : running,
  };
}

/** The pods know what they serve, but not what the `caBundle`s hold. */
function earliestExpiry(
  probes: Probe[],
  configurations: Configuration[],
  { chain }: Backend,
): Date | undefined {
  const reported = probes.map(({ notAfter }) => notAfter?.getTime() ?? Infinity);
  const expiry = Math.min(...reported, expiryUnder(allBundles(configurations), chain));
  return expiry === Infinity ? undefined : new Date(expiry);
}

async function readConfiguration(context: InstallContext, entry: Entry): Promise<Configuration> {
  const live = await read(context, entry);
  return { entry, live, bundles: webhooksOf(live).map(({ clientConfig }) => clientConfig.caBundle ?? '') };
}

function allBundles(configurations: Configuration[]): string[] {
  return configurations.flatMap(({ bundles }) => bundles);
}

/** `kubectl apply` does not remove the role when it is no longer printed. */
async function unsafeRoles(context: InstallContext, probes: Probe[]): Promise<string[]> {
  if (!probes.some(({ kind, failsOpen }) => kind.crd && failsOpen)) return [];
  const { edit } = AGGREGATED_ROLES;
  if (!(await read(context, edit).catch(unlessForbidden))) return [];
  return [
    `${titleOf(edit)} lets a namespace's editors write hooks, but the check of pods/exec is not enforced`,
  ];
}

/** The probes decide whether admission reaches us. The rest explains why not. */
function diagnose(
  probes: Probe[],
  configurations: Configuration[],
  backend: Backend,
  narrowed: string[],
): string[] {
  const missing = configurations.flatMap(({ entry, live }) => (live ? [] : [titleOf(entry)]));
  if (missing.length > 0) {
    const cause = `no configuration: there is no ${missing.join(', and no ')}; "stagedoor operator --once" or "stagedoor manifests" installs it`;
    // The operator holds the configurations back until a pod is ready.
    return [cause, ...(backend.pods ? backend.causes : [])];
  }
  const missed = probes.filter(({ outcome }) => outcome === 'missed');
  if (missed.length === 0) {
    const failed = probes.filter(({ outcome }) => outcome === 'failed');
    if (backend.defects.length > 0) return backend.defects;
    if (failed.length > 0) return [lastResort(failed)];
    if (probes.some(({ outcome }) => outcome === 'reached')) return [];
    throw new Error(untried(probes));
  }
  if (isSwitchedOff(missed, narrowed)) return [SWITCHED_OFF];
  const causes = [...backend.causes, ...trustCauses(configurations, backend), ...narrowed];
  return causes.length > 0 ? causes : [lastResort(missed)];
}

/** A webhook that fails closed either answers or fails the write. If it did neither, it was never called. */
function isSwitchedOff(missed: Probe[], narrowed: string[]): boolean {
  return narrowed.length === 0 && missed.some((probe) => !probe.failsOpen && probe.refusal === undefined);
}

function trustCauses(configurations: Configuration[], { chain, host, remedy }: Backend): string[] {
  const causes = [
    whyUnusable(chain, allBundles(configurations), host),
    ...configurations.map((one) => whyUntrusted(chain, one)),
  ];
  return causes.filter((cause) => cause !== undefined).map((cause) => `${cause}; ${remedy}`);
}

function whyUntrusted(chain: Backend['chain'], { entry, bundles }: Configuration): string | undefined {
  const mismatches = (bundle: string): boolean =>
    bundle !== '' && !isTrustedBy(chain, decodeCertificates(bundle));
  if (chain.length > 0 && bundles.some(mismatches))
    return `the caBundle of ${titleOf(entry)} does not match the certificate`;
  return bundles.includes('') ? `${titleOf(entry)} has no caBundle` : undefined;
}

/** The cause to give when no fault was found in the installation. */
function lastResort(probes: Probe[]): string {
  const refusal = probes.find((probe) => probe.refusal !== undefined)?.refusal;
  if (refusal !== undefined) return `the API server says: ${refusal}`;
  return `the webhook fails open, so only the API server's log says why it was passed over: either it cannot be reached from there, or ${SWITCHED_OFF}`;
}

function untried(probes: Probe[]): string {
  const forbidden = probes.filter(({ outcome }) => outcome === 'forbidden');
  const kinds = forbidden.map(({ kind }) => kind.kind);
  const refusal = forbidden[0]?.refusal ?? 'no kind is served';
  return `cannot tell without permission for a dry-run write of a ${series(kinds, 'or')}: ${refusal}`;
}
