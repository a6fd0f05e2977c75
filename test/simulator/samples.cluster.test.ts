import { beforeAll, expect, it } from 'vitest';
import { prepare } from '../kubernetes/storage/objects.ts';
import { describeWithCluster } from '../support/with-cluster.ts';
import { asking, FORMS, jq, played } from './sampling.ts';
import { POD, stage, WIDGET } from './simulating.ts';

describeWithCluster('a real API server', (server) => {
  beforeAll(() => prepare(server, []));

  const kinds = [
    'v1 Service',
    'v1 PersistentVolume',
    'v1 PersistentVolumeClaim',
    'v1 ConfigMap',
    'v1 Namespace',
    'apps/v1 StatefulSet',
    'apps/v1 DaemonSet',
    'apps/v1 ReplicaSet',
    'batch/v1 Job',
    'batch/v1 CronJob',
  ].map((name) => name.split(' '));

  it.each([
    ...FORMS.filter(([, , kind]) => kind !== WIDGET).map(([term, , kind = POD]) => [kind.kind, term, kind]),
    ...kinds.map(([apiVersion, kind]) => [kind, jq('.metadata.labels.a'), { apiVersion, kind }]),
    ['Pod', jq('.spec.containers[].resources.requests["a.io/gpu"]'), POD],
    ['Service', jq('.spec.type', 'In', 'LoadBalancer'), { apiVersion: 'v1', kind: 'Service' }],
  ])('stores each sample of a %s for %j', async (_, term, kind) => {
    for (const { object, storage } of played(stage('one', asking(term), kind)).samples) {
      const { group, namespaced, resource } = storage.resource;
      const url = `/${group ? 'apis' : 'api'}/${kind.apiVersion}${namespaced ? '/namespaces/default' : ''}/${resource}`;
      // Admission computes a Pod's priority from its class, and the server has no other namespace.
      const spec = object.spec && { ...object.spec, priority: undefined };
      const sent = { ...object, metadata: { ...object.metadata, namespace: undefined }, spec };
      expect(await server.must('POST', `${url}?dryRun=All`, sent)).toMatchObject({ kind: kind.kind });
    }
  });
});
