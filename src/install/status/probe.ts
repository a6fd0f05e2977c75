// The dry-run writes that show whether admission reaches us.
import { PROBE_NAME, readAcknowledgement } from '../../admission/probe.ts';
import { hasStatus } from '../../cluster/errors.ts';
import { collectionOf } from '../../cluster/paths.ts';
import { messageOf } from '../../core/wording.ts';
import { hook } from '../../kinds/execution-hook/example.ts';
import { executionHook } from '../../kinds/execution-hook/index.ts';
import { hookActionWith } from '../../kinds/hook-action/example.ts';
import { hookAction } from '../../kinds/hook-action/index.ts';
import type { Kind } from '../../kinds/kind.ts';
import { nodeConfiguredBy } from '../../kinds/node/example.ts';
import { node } from '../../kinds/node/index.ts';
import { stage as exampleStage } from '../../kinds/stage/example.ts';
import { stage } from '../../kinds/stage/index.ts';
import type { InstallContext } from '../live/objects.ts';
import type { LiveWebhook } from '../live/webhooks.ts';
import { webhookNameOf } from '../webhooks.ts';

/** For each kind, an object that passes its schema and its match condition. */
const SAMPLES = new Map<Kind, object>([
  [stage, exampleStage({})],
  [executionHook, hook()],
  [hookAction, hookActionWith()],
  [node, nodeConfiguredBy()],
]);

export interface Probe {
  kind: Kind;
  /** `failed` is a write that reached us, and that we could not judge. */
  outcome: 'reached' | 'failed' | 'missed' | 'unserved' | 'forbidden';
  /** The phases that should have answered, and did not. */
  silent: string[];
  /** Why the API server did not admit the write. */
  refusal: string | undefined;
  /** Of the certificate that the webhook serves. */
  notAfter: Date | undefined;
  failsOpen: boolean;
}

export function probeAll(context: InstallContext, webhooks: LiveWebhook[]): Promise<Probe[]> {
  return Promise.all([...SAMPLES.keys()].map((kind) => probe(context, kind, webhooks)));
}

async function probe(context: InstallContext, kind: Kind, webhooks: LiveWebhook[]): Promise<Probe> {
  const { cluster, namespace, signal } = context;
  const metadata = { name: PROBE_NAME, ...(kind.namespaced && { namespace }) };
  const ref = { ...collectionOf(kind), ...metadata };
  const warnings: string[] = [];
  const options = { dryRun: true, signal, onWarning: (warning: string) => warnings.push(warning) };
  // An apply, since RBAC can allow that for one name alone.
  const error: unknown = await cluster.apply(ref, { ...SAMPLES.get(kind), metadata }, options).then(
    () => undefined,
    (thrown: unknown) => thrown,
  );
  if (hasStatus(error, 0, 401)) throw error;

  const answers = warnings.map(readAcknowledgement).filter((answer) => answer !== undefined);
  const phases = kind.judgedWhenMutating ? ['mutate'] : ['mutate', 'validate'];
  const silent = phases.filter((phase) => !answers.some((answer) => answer.phase === phase));
  const refusal = error === undefined ? undefined : messageOf(error);
  const own = webhooks.filter(({ name }) => name === webhookNameOf(kind));
  const failsOpen = own.length === 0 || own.some(({ failurePolicy }) => failurePolicy === 'Ignore');
  const outcome = outcomeOf(kind, silent, error);
  return { kind, outcome, silent, refusal, notAfter: answers[0]?.notAfter, failsOpen };
}

function outcomeOf(kind: Kind, silent: string[], error: unknown): Probe['outcome'] {
  const isOurFailure = hasStatus(error, 500, 503) && error.message.includes(webhookNameOf(kind));
  if (silent.length === 0) return isOurFailure ? 'failed' : 'reached';
  if (hasStatus(error, 404)) return 'unserved';
  return hasStatus(error, 403) ? 'forbidden' : 'missed';
}
