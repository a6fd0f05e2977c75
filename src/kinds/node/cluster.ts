import type { Finding } from '../../findings/finding.ts';
import { Path } from '../../findings/path.ts';
import { defineRule } from '../../findings/rule.ts';
import type { ClusterFacts } from '../cluster-facts.ts';
import type { ClusterContext, ClusterRules } from '../kind.ts';
import { checkConfigSource } from './config-source.ts';
import { nodeConfiguredBy, nodeWith } from './example.ts';
import type { ConfigSource, Node } from './schema.ts';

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

function* check({ spec, status }: Node, { facts, old }: ClusterContext<Node>): Iterable<Finding> {
  if (spec?.configSource && !old()?.spec?.configSource) {
    yield* checkKept(spec.configSource, Path.spec.child('configSource'), 'spec', facts);
  }
  if (!status?.config || old()?.status?.config) return;
  for (const role of ['assigned', 'active', 'lastKnownGood'] as const) {
    const source = status.config[role];
    if (source) yield* checkKept(source, Path.status.child('config').child(role), 'status', facts);
  }
}

function checkKept(
  source: ConfigSource,
  path: Path,
  part: 'spec' | 'status',
  facts: ClusterFacts,
): Finding[] {
  const [fault] = checkConfigSource(source, path, part);
  const minor = fault ? undefined : facts.minorVersion();
  if (minor === undefined || minor < TURNED_OFF) return [];
  const unless = minor < REMOVED ? ' unless its DynamicKubeletConfig gate is on' : '';
  const fix = "remove it, and use the kubelet's --config file";
  return [dropped.at(path, `Kubernetes 1.${minor} silently drops this field${unless}; ${fix}`)];
}
