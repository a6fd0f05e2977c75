import type { ApiServer } from '../support/api-server.ts';
import { customKind } from '../support/asking.ts';
import { CRDS } from '../support/objects.ts';
import { eventually } from '../support/wait.ts';

/** Stand-ins for cert-manager's two kinds, which take any spec. */
export async function installCertManagerCrds(server: ApiServer) {
  for (const kind of ['Issuer', 'Certificate']) {
    const crd = customKind('cert-manager.io', kind, { 'x-kubernetes-preserve-unknown-fields': true });
    await server.must('POST', CRDS, crd);
    await eventually(() => server.must('GET', `/apis/cert-manager.io/v1/${crd.spec.names.plural}`));
  }
}
