// Nodes with no kubelet, for the real scheduler and controller manager to place the webhook's pods on.
import type { ApiServer } from './api-server.ts';
import { eventually } from './wait.ts';

const NODES = '/api/v1/nodes';
const PODS = '/api/v1/namespaces/stagedoor/pods';

export async function addNode(server: ApiServer, name: string, labels = {}, cpu = '4') {
  const allocatable = { cpu, memory: `${cpu}Gi`, pods: '110' };
  await server.must('POST', NODES, {
    metadata: { name, labels: { 'kubernetes.io/hostname': name, ...labels } },
    status: { allocatable, capacity: allocatable, conditions: [{ type: 'Ready', status: 'True' }] },
  });
  await eventually(async () => !(await server.must('GET', `${NODES}/${name}`)).spec.taints);
}

export async function cordon(server: ApiServer, name: string, unschedulable = true) {
  await server.must('PATCH', `${NODES}/${name}`, { spec: { unschedulable } });
  await eventually(
    async () => Boolean((await server.must('GET', `${NODES}/${name}`)).spec.taints) === unschedulable,
  );
}

/** As the controller manager marks a node whose heartbeats have stopped. */
export async function loseNode(server: ApiServer, name: string) {
  const status = { conditions: [{ type: 'Ready', status: 'Unknown' }] };
  await server.must('PATCH', `${NODES}/${name}/status`, { status });
}

/**
 * Stands in for the kubelets until the Deployment has rolled out, and gives the node of each pod. A stopping
 * pod stays until then, since a real one takes longer to stop than its successor takes to be scheduled.
 */
export async function rollOut(server: ApiServer): Promise<string[]> {
  const pods = await eventually(
    async () => {
      const { metadata, spec, status } = await server.must(
        'GET',
        '/apis/apps/v1/namespaces/stagedoor/deployments/stagedoor',
      );
      const { items } = await server.must('GET', PODS);
      const live = items.filter((pod) => !pod.metadata.deletionTimestamp);
      const starting = live.filter((pod) => pod.spec.nodeName && pod.status.phase === 'Pending');
      for (const pod of starting) {
        const running = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };
        await server.must('PATCH', `${PODS}/${pod.metadata.name}/status`, { status: running });
      }
      const running = live.filter((pod) => pod.status.phase === 'Running');
      const counts = [running.length, status.replicas, status.updatedReplicas, status.availableReplicas];
      return (
        status.observedGeneration === metadata.generation &&
        counts.every((count) => count === spec.replicas) &&
        items
      );
    },
    { timeout: 60_000, interval: 100 },
  );
  for (const { metadata } of pods.filter((pod) => pod.metadata.deletionTimestamp))
    await server.request('DELETE', `${PODS}/${metadata.name}?gracePeriodSeconds=0`);
  return pods.flatMap(({ metadata, spec }) => (metadata.deletionTimestamp ? [] : [spec.nodeName])).sort();
}
