// Selectors in many forms, and the samples that are made for them.
import { Simulation } from '../../src/simulator/simulation.ts';
import { stageOf } from '../../src/simulator/stage.ts';
import { when, WIDGET } from './simulating.ts';

export const NODE = { apiVersion: 'v1', kind: 'Node' };
const DEPLOYMENT = { apiVersion: 'apps/v1', kind: 'Deployment' };
export const EVENT = { next: { event: { type: 'Normal', reason: 'Seen', message: 'seen' } } };

export const jq = (key, operator = 'Exists', ...values) => ({ key, operator, values });
export const isTrue = (key) => jq(key, 'In', 'true');
const cel = (expression) => ({ cel: { expression } });
export const asking = (...matchExpressions) => ({ selector: { matchExpressions }, ...EVENT });
export const inPhase = (phase, matchLabels = {}) => ({
  selector: { ...when('.status.phase', phase).selector, matchLabels },
});

export function played(...written) {
  const stages = written.map((one) => stageOf(one, '0.8'));
  const simulation = new Simulation(stages, {}, { now: 0, kwokVersion: '0.8' });
  const all = [...simulation.playSamples()];
  const findings = [...all.flatMap(({ result }) => result.findings), ...simulation.finalFindings()];
  return {
    stages,
    samples: all.map(({ sample }) => sample),
    made: all.filter(({ sample }) => sample.assumed.length > 0).map(({ sample }) => sample.description),
    unplayed: simulation.coverage.unplayed().map(({ why }) => why),
    findings: findings.map(({ finding }) => `${finding.rule.id}: ${finding.message}`),
  };
}

export const FORMS = [
  [jq('.metadata.labels["a.io/b"]'), 'a.io/b=sample'],
  [jq('.metadata.annotations.size | tonumber > 2', 'In', 'true'), 'the annotation size=3'],
  [jq('.metadata.ownerReferences[].kind', 'In', 'ReplicaSet'), 'metadata.ownerReferences[].kind=ReplicaSet'],
  [jq('.spec.containers[].resources.limits["a.io/gpu"]'), 'spec.containers[].resources.limits.a.io/gpu=1'],
  [
    jq('.spec.containers[].env[]? | select(.name == "A") | .value', 'In', 'b'),
    'spec.containers[].env[A].value=b',
  ],
  [jq('.spec.containers | length', 'In', '3'), 'spec.containers of length 3'],
  [jq('.spec.priority // 0 | tostring', 'In', '7'), 'spec.priority=7'],
  [jq('.spec.restartPolicy', 'NotIn', 'Always', 'OnFailure'), 'spec.restartPolicy=Never'],
  [jq('.metadata.finalizers | index("a.io/b")'), 'metadata.finalizers[a.io/b]=a.io/b'],
  [isTrue('.metadata.name | test("^db-[0-9]+$")'), 'metadata.name=db-0'],
  [isTrue('.metadata.labels // {} | has("a")'), 'a=sample'],
  [isTrue('.spec.hostNetwork and .spec.priority >= 5'), 'spec.hostNetwork=true, spec.priority=5'],
  [isTrue('any(.spec.containers[]; .image | contains("redis"))'), 'spec.containers[redis]'],
  [isTrue('[.spec.volumes[]? | select(.emptyDir)] | length > 0'), 'spec.volumes[]'],
  [
    cel("has(self.metadata.labels) && 'a' in self.metadata.labels && self.metadata.labels['a'] == 'b'"),
    'a=b',
  ],
  [cel("self.metadata.name.startsWith('spot-')"), 'metadata.name=spot-sample'],
  [cel("self.metadata.namespace in ['a', 'b'] || false"), 'metadata.namespace=a'],
  [cel("self.spec.containers.exists(c, c.image.startsWith('nginx'))"), 'spec.containers[nginx]'],
  [cel('2 < size(self.spec.containers)'), 'spec.containers of length 3'],
  [jq('.spec.taints[].key', 'In', 'a.io/b'), 'spec.taints[].key=a.io/b', NODE],
  [cel('self.spec.replicas > 3 && self.spec.replicas < 5'), 'spec.replicas=4', DEPLOYMENT],
  [jq('.spec.tier', 'In', 'gold'), 'spec.tier=gold', WIDGET],
];
