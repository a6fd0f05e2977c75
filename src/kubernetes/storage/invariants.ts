// What the API server asks of several fields together, and of a change. Storage asks this of a whole object, and the
// checker of the fields that a template fixes.
import { isDeepStrictEqual } from 'node:util';
import { remembered } from '../../core/remembered.ts';
import { series } from '../../core/wording.ts';
import { listAt, recordAt } from '../json.ts';
import { inUnits, parseQuantity } from '../quantity.ts';
import type { ApiResource } from '../schema/resource.ts';
import { type KindTest, only } from './constraints.ts';
import { familyOf } from './formats.ts';
import { show } from './rejection.ts';

/** An object's fields, by names such as `status.active`. A name with `*` in it gives a list, with a value for each item. */
export interface Fields {
  get(field: string): unknown;
  /** Whether it is set, which may be known where its value is not. */
  has(field: string): boolean;
}

/** Says what is wrong with `field`, and how to put it right. It reads as few fields as it can, for the checker's sake. */
type Test = (field: string, now: Fields, old: Fields) => string | false;

interface Invariant {
  readonly field: string;
  readonly test: Test;
}

const count = (fields: Fields, field: string): number => Number(fields.get(field) ?? 0);
const each = (fields: Fields, field: string): readonly unknown[] => listAt(fields.get(field));

const required: Test = (field, now) => !now.has(field) && 'is required; add it';

const requiredInEach =
  (name: string): Test =>
  (field, now) =>
    each(now, `${field}.*.${name}`).some((value) => !value) && `has an item with no ${name}; add it`;

const setOnce: Test = (field, now, old) =>
  old.has(field) &&
  !isDeepStrictEqual(now.get(field), old.get(field)) &&
  `cannot be changed once it is set, and is ${show(old.get(field))} already; keep that value`;

const neverFalls: Test = (field, now, old) =>
  count(now, field) < count(old, field) && `cannot fall from ${count(old, field)} to ${count(now, field)}`;

const atMost =
  (bound: string): Test =>
  (field, now) =>
    count(now, field) > count(now, bound) &&
    `is ${count(now, field)}, and cannot be more than ${bound}, which is ${count(now, bound)}; set both`;

const uniqueBy =
  (...names: string[]): Test =>
  (field, now) => {
    const columns = names.map((name) => each(now, `${field}.*.${name}`));
    const rows = (columns[0] ?? []).map((_, index) => columns.map((column) => column[index]).join('\n'));
    return (
      new Set(rows).size < rows.length && `has two items with the same ${series(names, 'and')}; keep one`
    );
  };

const oneController: Test = (field, now) =>
  each(now, `${field}.*.controller`).filter(Boolean).length > 1 &&
  'has two owners with controller: true; keep it on one';

const oneOfEachFamily: Test = (field, now) => {
  const addresses = each(now, `${field}.*.ip`);
  return (
    addresses.length > 1 &&
    new Set(addresses.map((address) => familyOf(String(address)))).size < addresses.length &&
    `would be ${show(addresses)}, and takes one address of each family; keep the address that the Pod has, or replace the list`
  );
};

const startsWithHostIP: Test = (field, now) => {
  const [first] = each(now, `${field}.*.ip`);
  return (
    first !== undefined && first !== now.get('status.hostIP') && 'must start with status.hostIP; set both'
  );
};

/** A container that has ended runs again only if the Pod's restart policy says so, or if it is a sidecar. */
const staysTerminated: Test = (field, now, old) => {
  const policy = old.get('spec.restartPolicy');
  if (policy === 'Always' || !old.has(field)) return false;
  const byName = (fields: Fields, list: string, inner: string): Map<unknown, unknown> => {
    const values = each(fields, `${list}.*.${inner}`);
    return new Map(each(fields, `${list}.*.name`).map((name, index) => [name, values[index]]));
  };
  const exitCodes = byName(old, field, 'state.terminated.exitCode');
  const ownPolicies = byName(old, 'spec.initContainers', 'restartPolicy');
  for (const [name, terminated] of byName(now, field, 'state.terminated')) {
    const exitCode = exitCodes.get(name);
    const restarts = ownPolicies.get(name) === 'Always' || (policy === 'OnFailure' && exitCode !== 0);
    if (!terminated && exitCode !== undefined && !restarts)
      return `cannot restart ${show(name)}, which has terminated, under the restartPolicy ${show(policy)}; keep it terminated`;
  }
  return false;
};

/** Pods and the resources of other domains, such as GPUs, are counted. */
const wholeDevices: Test = (field, now) => {
  const [name] =
    Object.entries(recordAt(now.get(field))).find(([name, text]) => {
      const isCounted = name === 'pods' || (name.includes('/') && !name.includes('kubernetes.io/'));
      const amount = isCounted ? parseQuantity(String(text)) : undefined;
      return amount !== undefined && inUnits(amount, -3) % 1000n !== 0n;
    }) ?? [];
  return name !== undefined && `has a fraction of ${show(name)}; write a whole number`;
};

const onLoadBalancer: Test = (field, now) =>
  now.has(field) &&
  now.get('spec.type') !== 'LoadBalancer' &&
  'is only for a Service of the type LoadBalancer; select on .spec.type';

const modeNeedsAddress: Test = (field, now) =>
  each(now, `${field}.*.ipMode`).some((mode, index) => mode && !now.has(`${field}.${index}.ip`)) &&
  'has an ipMode with no ip; leave it out';

const needsPorts: Test = (field, now, old) =>
  now.get('spec.type') !== 'ExternalName' &&
  now.get('spec.clusterIP') !== 'None' &&
  required(field, now, old);

const followsDeletion: Test = (field, now) => {
  const phase = now.has('metadata.deletionTimestamp') ? 'Terminating' : 'Active';
  return (
    (now.get(field) ?? 'Active') !== phase &&
    `must be ${phase}, since it only says whether the Namespace is deleted`
  );
};

const selectsTemplate: Test = (field, now) =>
  Object.entries(recordAt(now.get(`${field}.matchLabels`))).some(
    ([key, value]) => recordAt(now.get('spec.template.metadata.labels'))[key] !== value,
  ) && "does not match the template's labels; give the template each label that it selects";

const endsSometime: Test = (field, now) =>
  !['Never', 'OnFailure'].includes(String(now.get(field))) && 'must be Never or OnFailure in a Job';

/** Whether the Job has this condition with the status True. */
function holds(job: Fields, type: string): boolean {
  const types = each(job, 'status.conditions.*.type');
  return types.some((one, index) => one === type && job.get(`status.conditions.${index}.status`) === 'True');
}

const isFinished = (job: Fields): boolean => holds(job, 'Complete') || holds(job, 'Failed');

/** Each way for a Job to end has a condition that leads up to it, and a final one. */
const [SUCCESS, FAILURE] = [
  ['SuccessCriteriaMet', 'Complete'],
  ['FailureTarget', 'Failed'],
] as const;

const endsInOrder: Test = (_, now) => {
  const [success, failure] = [SUCCESS, FAILURE].map((types) => types.findLast((type) => holds(now, type)));
  if (success && failure) return `cannot have both ${success} and ${failure} True; keep one`;
  const [first, final] = success ? SUCCESS : FAILURE;
  return (
    holds(now, final) &&
    !holds(now, first) &&
    `has ${final} without ${first}; add that condition too, with status "True"`
  );
};

const staysEnded: Test = (_, now, old) => {
  const lost = [...SUCCESS, ...FAILURE].find((type) => holds(old, type) && !holds(now, type));
  return lost !== undefined && `cannot lose ${lost} once it is True; write it out again`;
};

const noneWhenFinished: Test = (field, now) =>
  count(now, field) > 0 &&
  isFinished(now) &&
  `is ${count(now, field)} in a Job that has finished; set it to 0`;

const setWhenFinished: Test = (field, now) =>
  isFinished(now) &&
  !now.has(field) &&
  !(now.get('spec.suspend') && now.get('spec.completions') === 0) &&
  'is required in a Job that has finished; set it';

const setWhenComplete: Test = (field, now) => {
  const isComplete = holds(now, 'Complete');
  if (now.has(field) === isComplete) return false;
  return isComplete
    ? 'is required in a Job that is Complete; set it'
    : 'is only for a Job that is Complete; leave it out';
};

const afterStart: Test = (field, now) =>
  Date.parse(String(now.get(field))) < Date.parse(String(now.get('status.startTime'))) &&
  'cannot be before status.startTime';

const setOnceUnlessSuspended: Test = (field, now, old) =>
  !now.get('spec.suspend') &&
  !(holds(old, 'Suspended') && !holds(now, 'Suspended')) &&
  setOnce(field, now, old);

const isIndexed = (job: Fields): boolean => job.get('spec.completionMode') === 'Indexed';

/** An Indexed Job whose completions equal its parallelism can be scaled down. */
const neverFallsUnlessElastic: Test = (field, now, old) =>
  !(isIndexed(now) && now.get('spec.completions') === now.get('spec.parallelism')) &&
  neverFalls(field, now, old);

const amongIndexes: Test = (field, now) => {
  if (!now.has(field)) return false;
  if (!isIndexed(now)) return 'is only for a Job whose completionMode is Indexed; leave it out';
  const [text, end] = [String(now.get(field)), count(now, 'spec.completions')];
  const numbers = text.split(/[,-]/).map((digits) => (/^\d+$/.test(digits) ? Number(digits) : NaN));
  const rises = numbers.every((number, index) => number > (numbers[index - 1] ?? -1) && number < end);
  return !rises && `is ${show(text)}, and must list rising indexes below ${end}, such as "0,2-4" or "0"`;
};

const [pod, node, job, service] = [only('Pod'), only('Node'), only('Job'), only('Service')];
const [claim, volume] = [only('PersistentVolumeClaim'), only('PersistentVolume')];
const replicated = only('Deployment', 'ReplicaSet', 'StatefulSet', 'ReplicationController');
const workload = only('Deployment', 'ReplicaSet', 'StatefulSet', 'DaemonSet');

const INVARIANTS: readonly (readonly [KindTest, field: string, ...Test[]])[] = [
  [() => true, 'metadata.ownerReferences', oneController],
  [pod, 'spec.containers', required, requiredInEach('name'), requiredInEach('image'), uniqueBy('name')],
  [pod, 'spec.ephemeralContainers', requiredInEach('name'), requiredInEach('image'), uniqueBy('name')],
  [pod, 'status.qosClass', setOnce],
  [pod, 'status.podIPs', oneOfEachFamily],
  [pod, 'status.hostIPs', oneOfEachFamily, startsWithHostIP],
  [pod, 'status.containerStatuses', staysTerminated],
  [pod, 'status.initContainerStatuses', staysTerminated],
  [node, 'spec.taints', uniqueBy('key', 'effect')],
  [node, 'spec.podCIDR', setOnce],
  [node, 'spec.providerID', setOnce],
  [node, 'status.addresses', uniqueBy('type', 'address')],
  [node, 'status.capacity', wholeDevices],
  [node, 'status.allocatable', wholeDevices],
  [service, 'spec.ports', needsPorts],
  [service, 'status.loadBalancer.ingress', modeNeedsAddress, onLoadBalancer],
  [only('Namespace'), 'status.phase', followsDeletion],
  [claim, 'spec.accessModes', required, setOnce],
  [claim, 'spec.resources.requests.storage', required],
  [claim, 'spec.storageClassName', setOnce],
  [claim, 'spec.volumeName', setOnce],
  [volume, 'spec.accessModes', required],
  [volume, 'spec.capacity.storage', required],
  [workload, 'spec.selector', required, selectsTemplate, setOnce],
  [workload, 'status.collisionCount', neverFalls],
  [replicated, 'status.readyReplicas', atMost('status.replicas')],
  [replicated, 'status.updatedReplicas', atMost('status.replicas')],
  [replicated, 'status.currentReplicas', atMost('status.replicas')],
  [replicated, 'status.fullyLabeledReplicas', atMost('status.replicas')],
  [replicated, 'status.availableReplicas', atMost('status.readyReplicas'), atMost('status.replicas')],
  [job, 'spec.template.spec.restartPolicy', endsSometime],
  [job, 'status.conditions', endsInOrder, staysEnded],
  [job, 'status.active', noneWhenFinished],
  [job, 'status.terminating', noneWhenFinished],
  [job, 'status.ready', atMost('status.active')],
  [job, 'status.failed', neverFalls],
  [job, 'status.succeeded', neverFallsUnlessElastic],
  [job, 'status.startTime', setWhenFinished, setOnceUnlessSuspended],
  [job, 'status.completionTime', setWhenComplete, afterStart, setOnce],
  [job, 'status.completedIndexes', amongIndexes],
];

const ofKinds = new WeakMap<ApiResource, Invariant[]>();

/** Those of one top-level field, such as `status`. */
export function invariantsOf(resource: ApiResource, top: string): Invariant[] {
  const all = remembered(ofKinds, resource, () =>
    INVARIANTS.filter(([isKind]) => isKind(resource)).flatMap(([, field, ...tests]) =>
      tests.map((test) => ({ field, test })),
    ),
  );
  const prefix = `${top}.`;
  return all.filter(({ field }) => field.startsWith(prefix));
}
