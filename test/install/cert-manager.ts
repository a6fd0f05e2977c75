import type { ApiServer } from '../support/api-server.ts';
import { eventually } from '../support/wait.ts';

/** Stand-ins for cert-manager's two kinds, which take any spec. */
export async function installCertManagerCrds(server: ApiServer) {
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  for (const kind of ['Issuer', 'Certificate']) {
    const plural = `${kind.toLowerCase()}s`;
    await server.must('POST', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', {
      metadata: { name: `${plural}.cert-manager.io` },
      spec: {
        group: 'cert-manager.io',
        scope: 'Namespaced',
        names: { kind, plural },
        versions: [{ name: 'v1', served: true, storage: true, schema }],
      },
    });
    await eventually(() => server.must('GET', `/apis/cert-manager.io/v1/${plural}`));
  }
}
