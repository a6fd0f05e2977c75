// Joins a webhook on loopback to a test API server, the way the manual says to.
import { crdOf } from '../../src/install/crds.ts';
import { hookActionRunning } from '../../src/kinds/hook-action/example.ts';
import { kinds } from '../../src/kinds/index.ts';
import { nodeConfiguredBy } from '../../src/kinds/node/example.ts';
import { stage } from '../../src/kinds/stage/index.ts';
import type { ApiServer } from './api-server.ts';
import { manifests, mustApply } from './manifests.ts';
import { ACTIONS } from './objects.ts';
import type { Served } from './stagedoor.ts';
import { eventually } from './wait.ts';

/** Our two CRDs, and a stand-in for KWOK's made from our own schema. */
export async function installCrds(server: ApiServer): Promise<void> {
  for (const kind of kinds.filter((kind) => kind.crd || kind === stage)) {
    await mustApply(server, crdOf(kind));
    await eventually(() => server.must('GET', `/apis/${kind.group}/${kind.version}/${kind.resource}`));
  }
}

/** Resolves once the API server really calls the webhook. `flags` go to `manifests`. */
export async function register(server: ApiServer, webhook: Served, flags: string[] = []): Promise<void> {
  await installCrds(server);
  await mustApply(server, await manifests('--url', webhook.url, '--cert-dir', webhook.certDir, ...flags));
  await eventually(async () => {
    await server.request('POST', '/api/v1/nodes?dryRun=All', nodeConfiguredBy());
    await server.request('POST', `${ACTIONS}?dryRun=All`, hookActionRunning('true'));
    const metrics = await webhook.metrics();
    return ['mutate",kind="Node', 'validate",kind="HookAction'].every((labels) => metrics.includes(labels));
  });
}
