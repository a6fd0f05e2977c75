import type { ApiServer } from '../support/api-server.ts';
import { customKind } from '../support/asking.ts';
import { CRDS } from '../support/objects.ts';
import { eventually } from '../support/wait.ts';

const KINDS = {
  'cert-manager.io': ['Issuer', 'Certificate'],
  'monitoring.coreos.com': ['PodMonitor', 'PrometheusRule'],
};

/** Stand-ins for the kinds of these groups that an installation uses. They take any spec. */
export async function installAddOnCrds(server: ApiServer, ...groups: (keyof typeof KINDS)[]) {
  for (const [group, kind] of groups.flatMap((group) => KINDS[group].map((kind) => [group, kind]))) {
    const crd = customKind(group, kind, { 'x-kubernetes-preserve-unknown-fields': true });
    await server.must('POST', CRDS, crd);
    await eventually(() => server.must('GET', `/apis/${group}/v1/${crd.spec.names.plural}`));
  }
}
