// A scene for the rules that ask the API server: our own account, real RBAC, and the API server's record of our calls.
import { randomUUID } from 'node:crypto';
import { findKind } from '../../src/kinds/index.ts';
import type { ApiServer } from './api-server.ts';
import { auditLog } from './audit-log.ts';
import { manifests, mustApply, objectsIn } from './manifests.ts';
import { installCrds } from './register.ts';
import { eventually } from './wait.ts';

const RBAC = 'rbac.authorization.k8s.io';

/** A kubeconfig for our ServiceAccount, with the smallest RBAC that `manifests` prints. `url` may be a relay's. */
export async function ourAccount(server: ApiServer, url = server.url): Promise<string> {
  const printed = objectsIn(await manifests('--image=stagedoor', '--tls=service-ca'));
  const items = printed.filter(({ kind }) => /^(Namespace|ServiceAccount|.*Role(Binding)?)$/.test(kind));
  await mustApply(server, { apiVersion: 'v1', kind: 'List', items });
  await installCrds(server);
  return server.kubeconfigForServiceAccount('stagedoor', 'stagedoor', url);
}

/** `flags` have an API server record our calls as they arrive, and our access reviews in full. */
export function auditOfOurCalls() {
  const { flags, events } = auditLog({
    level: 'Request',
    users: ['system:serviceaccount:stagedoor:stagedoor'],
  });
  const calls = () => events().filter(({ stage, verb }) => stage === 'RequestReceived' && verb !== 'watch');
  return {
    flags,
    reviews: () => events().flatMap(({ requestObject }) => requestObject?.spec ?? []),
    /** Each as `verb resource`, or `verb path`. Watches renew by themselves, and are left out. */
    async callsDuring(work: () => Promise<unknown>): Promise<string[]> {
      const before = calls().length;
      await work();
      return calls()
        .slice(before)
        .map((call) => `${call.verb} ${call.objectRef?.resource ?? call.requestURI}`);
    },
  };
}

interface Grant {
  /** A user, or a group as `group:NAME`. */
  to: string;
  verbs: string[];
  resources: string[];
  group?: string;
  names?: string[];
  namespace?: string;
}

/** Resolves once the permission is in force, to a function that takes it away again. */
export async function grant(
  server: ApiServer,
  { to, verbs, resources, group = '', names, namespace }: Grant,
) {
  const [kind, under] = namespace ? ['Role', `namespaces/${namespace}/`] : ['ClusterRole', 'cluster'];
  const subject = to.startsWith('group:') ? { kind: 'Group', name: to.slice(6) } : { kind: 'User', name: to };
  const metadata = { name: randomUUID() };
  const rules = [{ apiGroups: [group], resources, resourceNames: names, verbs }];
  const bindings = `/apis/${RBAC}/v1/${under}rolebindings`;
  await server.must('POST', `/apis/${RBAC}/v1/${under}roles`, { metadata, rules });
  await server.must('POST', bindings, {
    metadata,
    roleRef: { apiGroup: RBAC, kind, ...metadata },
    subjects: [subject],
  });

  const [resource, subresource] = resources[0].split('/');
  const spec = {
    ...(subject.kind === 'Group' ? { groups: [subject.name] } : { user: to }),
    resourceAttributes: { verb: verbs[0], group, resource, subresource, namespace, name: names?.[0] },
  };
  const isHeld = async () =>
    (await server.must('POST', '/apis/authorization.k8s.io/v1/subjectaccessreviews', { spec })).status
      .allowed;
  await eventually(isHeld);
  return async () => {
    await server.must('DELETE', `${bindings}/${metadata.name}`);
    await eventually(async () => !(await isHeld()));
  };
}

export function collectionOf({ apiVersion, kind, metadata }): string {
  const [version, group = ''] = apiVersion.split('/').reverse();
  const { resource, namespaced } = findKind({ group, version, kind })!;
  return `/${group ? 'apis' : 'api'}/${apiVersion}/${namespaced ? `namespaces/${metadata.namespace}/` : ''}${resource}`;
}

/** A CRD with one version, `v1`. */
export function customKind(group: string, kind: string, schema: object, version: object = {}) {
  const plural = `${kind.toLowerCase()}s`;
  const openAPIV3Schema = { type: 'object', ...schema };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind, plural },
      versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema }, ...version }],
    },
  };
}

/** In the namespace `default`, where no controller has made the account that a pod needs. */
export async function createPod(server: ApiServer, name: string, labels = {}): Promise<void> {
  await server.request('POST', '/api/v1/namespaces/default/serviceaccounts', {
    metadata: { name: 'default' },
  });
  const spec = {
    containers: [{ name: 'postgres', image: 'a' }],
    initContainers: [{ name: 'wal', image: 'a' }],
  };
  await server.must('POST', '/api/v1/namespaces/default/pods', { metadata: { name, labels }, spec });
}
