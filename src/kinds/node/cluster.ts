import { defineRule, type Finding } from '../../core/finding.ts';
import type { ClusterFacts } from '../../kubernetes/facts.ts';
import type { ClusterContext, ClusterRules } from '../kind.ts';
import { checkConfigSource, type PlacedSource, sourcesIn } from './config-source.ts';
import { nodeConfiguredBy, nodeWith } from './example.ts';
import type { Node } from './schema.ts';

const dropped = defineRule({
  id: 'node/config-dropped',
  severity: 'warn',
  needs: 'cluster',
  summary: 'A valid config source is sent to a cluster that will silently drop it.',
  explanation:
    'Kubernetes 1.22 turned dynamic kubelet configuration off, and 1.26 removed its feature gate. The API server keeps the field only on a Node that has it already.',
  bad: nodeConfiguredBy(),
  good: nodeWith({ spec: {} }),
});

/** The minor versions in which the DynamicKubeletConfig gate went off by default, and went. */
const TURNED_OFF = 22;
const REMOVED = 26;

export const cluster: ClusterRules<Node> = { check };

function* check(node: Node, { facts, old }: ClusterContext<Node>): Iterable<Finding> {
  const sources = [...sourcesIn(node)];
  if (sources.length === 0) return;
  const { spec, status } = old() ?? {};
  const stored = { spec: spec?.configSource, status: status?.config };
  for (const placed of sources) if (!stored[placed.part]) yield* checkKept(placed, facts);
}

function checkKept(placed: PlacedSource, facts: ClusterFacts): Finding[] {
  const [finding] = checkConfigSource(placed);
  const minor = finding ? undefined : facts.minorVersion();
  if (minor === undefined || minor < TURNED_OFF) return [];
  const unless = minor < REMOVED ? ' unless its DynamicKubeletConfig gate is on' : '';
  const fix = "remove it, and use the kubelet's --config file";
  return [dropped.at(placed.path, `Kubernetes 1.${minor} silently drops this field${unless}; ${fix}`)];
}
