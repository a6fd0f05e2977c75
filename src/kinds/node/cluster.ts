import { defineRule, type Finding } from '../../core/finding.ts';
import type { ClusterContext } from '../kind.ts';
import { sourcesIn } from './config-source.ts';
import { nodeConfiguredBy, nodeWith } from './example.ts';
import type { Node } from './schema.ts';

const dropped = defineRule({
  id: 'node/config-dropped',
  severity: 'warn',
  needs: 'cluster',
  summary: 'A config source is sent to a cluster that will silently drop it.',
  explanation:
    'Kubernetes 1.22 turned dynamic kubelet configuration off, and 1.26 removed its feature gate. The API server keeps the field only on a Node that has it already. A source that is refused gets this warning too, since mending it would not help.',
  bad: nodeConfiguredBy(),
  good: nodeWith({ spec: {} }),
});

/** The minor versions that turned the DynamicKubeletConfig gate off by default, and that removed it. */
const TURNED_OFF = 22;
const REMOVED = 26;

export function* checkKept(node: Node, { facts, old }: ClusterContext<Node>): Iterable<Finding> {
  for (const placed of sourcesIn(node)) {
    const stored = placed.part === 'spec' ? old()?.spec?.configSource : old()?.status?.config;
    const minor = stored ? undefined : facts.minorVersion();
    if (minor === undefined || minor < TURNED_OFF) continue;
    const unless = minor < REMOVED ? ' unless its DynamicKubeletConfig gate is on' : '';
    const fix = "remove it, and use the kubelet's --config file";
    yield dropped.at(placed.path, `Kubernetes 1.${minor} silently drops this field${unless}; ${fix}`);
  }
}
