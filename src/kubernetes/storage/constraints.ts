// What the API server asks of one string or number besides its schema. The checker looks up the literals of a Stage
// here, and storage every value that a write changes.
import {
  annotationKey,
  configMapKey,
  dnsLabel,
  dnsSubdomain,
  labelValue,
  type NameFormat,
  qualifiedName,
} from '../../core/names.ts';
import { quote } from '../../core/wording.ts';
import { type ApiResource, builtInName } from '../schema/resource.ts';
import type { Schema } from '../schema/schema.ts';
import { familyOf, isCidr, NOT_IN_AN_ADDRESS } from './formats.ts';

interface Constraint extends NameFormat {
  /** What the value must be, such as "an IP address". */
  readonly noun: string;
  /** Matches a character that it cannot hold, which is enough to judge a text that is only partly known. */
  readonly foreign?: RegExp;
}

const ADDRESS: Constraint = {
  noun: 'an IP address',
  advice: 'write one such as 10.0.0.2',
  foreign: NOT_IN_AN_ADDRESS,
  accepts: (text) => familyOf(text) !== undefined,
};

const CIDR: Constraint = { noun: 'a CIDR', advice: 'write one such as 10.0.1.0/24', accepts: isCidr };

const NAME: Constraint = { ...dnsSubdomain, noun: 'a valid name', foreign: /[^a-z\d.-]/ };

const HOSTNAME: Constraint = {
  ...NAME,
  noun: 'a host name',
  advice: 'write one such as lb.example.com, and an address under ip',
  accepts: (text) => dnsSubdomain.accepts(text) && familyOf(text) === undefined,
};

const KEY: Constraint = { ...qualifiedName, noun: 'a valid key' };

const FILLED: Constraint = {
  noun: 'a value',
  advice: 'this field is required',
  accepts: (text) => text !== '',
};

const NOT_NEGATIVE: Constraint = {
  noun: 'zero or more',
  advice: 'write an amount that is not negative',
  accepts: (text) => !/^-[0.]*[1-9]/.test(text),
};

const IP_MODE: Constraint = {
  noun: 'an ipMode',
  advice: 'write VIP or Proxy',
  accepts: (text) => /^(VIP|Proxy)$/.test(text),
};

const RESIZE_STATUS: Constraint = {
  noun: 'a resize status',
  advice: 'write one such as NodeResizePending or ControllerResizeInProgress',
  accepts: (text) => /^((Controller|Node)Resize(InProgress|Infeasible)|NodeResizePending)$/.test(text),
};

/** For a field that may be left empty. */
function optional(constraint: Constraint): Constraint {
  return { ...constraint, accepts: (text) => text === '' || constraint.accepts(text) };
}

const LABEL_VALUE: Constraint = { ...labelValue, noun: 'a label value', foreign: /[^\w.-]/ };

const FINALIZER_WITH_DOMAIN: Constraint = {
  noun: 'a finalizer with a domain',
  advice: 'write it like example.com/cleanup',
  accepts: (name) => name.includes('/') || ['kubernetes', 'orphan', 'foregroundDeletion'].includes(name),
};

/** Other groups, such as those of Leases and of custom resources, take a finalizer with no domain. */
const NEEDS_DOMAIN = /^(|apps|autoscaling|batch|(networking|rbac\.authorization|storage)\.k8s\.io)$/;

export type KindTest = (resource: ApiResource) => boolean;

const needsDomain: KindTest = ({ group, kind, openApi }) =>
  NEEDS_DOMAIN.test(group) && kind !== 'Event' && !openApi;

/** Kinds of the other built-in groups, such as a Role, may have a freer name. */
const needsDnsName: KindTest = ({ group, kind, openApi }) =>
  openApi !== undefined || (!group.includes('.') && group !== 'policy' && kind !== 'Event');

export function only(...kinds: string[]): KindTest {
  return (resource) => kinds.includes(builtInName(resource));
}

const COUNTS = `replicas readyReplicas availableReplicas unavailableReplicas updatedReplicas currentReplicas
  fullyLabeledReplicas terminatingReplicas currentNumberScheduled desiredNumberScheduled updatedNumberScheduled
  numberReady numberAvailable numberUnavailable numberMisscheduled active ready succeeded failed terminating
  observedGeneration collisionCount`.split(/\s+/);

const counting = only('Job', 'Deployment', 'ReplicaSet', 'StatefulSet', 'DaemonSet', 'ReplicationController');

/** In a field, `*` is each item of a list or value of a map, and `<key>` is each key. With no test, it is any kind. */
type Row = readonly [field: string, Constraint, KindTest?];

const CONSTRAINTS: readonly Row[] = [
  ['metadata.name', optional(NAME), needsDnsName],
  ['metadata.name', optional({ ...dnsLabel, noun: 'a valid name' }), only('Namespace', 'Service')],
  ['metadata.labels.<key>', KEY],
  ['metadata.labels.*', { ...LABEL_VALUE, advice: `${labelValue.advice}, or write an annotation` }],
  ['metadata.annotations.<key>', { ...annotationKey, noun: 'a valid key' }],
  ['metadata.finalizers.*', { ...qualifiedName, noun: 'a valid finalizer' }],
  ['metadata.finalizers.*', FINALIZER_WITH_DOMAIN, needsDomain],
  ...['apiVersion', 'kind', 'name', 'uid'].map((name): Row => [`metadata.ownerReferences.*.${name}`, FILLED]),
  ['data.<key>', { ...configMapKey, noun: 'a valid key' }, only('ConfigMap', 'Secret')],
  ['status.podIP', optional(ADDRESS), only('Pod')],
  ['status.podIPs.*.ip', ADDRESS, only('Pod')],
  ['status.hostIPs.*.ip', ADDRESS, only('Pod')],
  ['status.conditions.*.type', { ...qualifiedName, noun: 'a condition type' }, only('Pod')],
  ['status.nominatedNodeName', optional(NAME), only('Pod')],
  ['spec.taints.*.key', KEY, only('Node')],
  ['spec.taints.*.value', LABEL_VALUE, only('Node')],
  ['spec.taints.*.effect', FILLED, only('Node')],
  ['spec.podCIDR', optional(CIDR), only('Node')],
  ['spec.podCIDRs.*', optional(CIDR), only('Node')],
  ['status.capacity.*', NOT_NEGATIVE, only('Node', 'PersistentVolumeClaim')],
  ['status.allocatable.*', NOT_NEGATIVE, only('Node')],
  ['status.allocatedResourceStatuses.*', RESIZE_STATUS, only('PersistentVolumeClaim')],
  ['status.loadBalancer.ingress.*.ip', optional(ADDRESS), only('Service', 'Ingress')],
  ['status.loadBalancer.ingress.*.hostname', optional(HOSTNAME), only('Service', 'Ingress')],
  ['status.loadBalancer.ingress.*.ipMode', optional(IP_MODE), only('Service')],
  ['spec.replicas', NOT_NEGATIVE, counting],
  ...COUNTS.map((name): Row => [`status.${name}`, NOT_NEGATIVE, counting]),
];

const BY_FIELD = new Map(CONSTRAINTS.map(([field]) => [field, CONSTRAINTS.filter(([one]) => one === field)]));

/** The field, as the table writes it, of a member of `parent`. The object itself is the field "". */
export function memberOf(parent: string, { type }: Schema, key: string | number): string {
  const name = type === 'list' || type === 'map' ? '*' : String(key);
  return parent === '' ? name : `${parent}.${name}`;
}

/** With no resource, only those of every kind. */
export function constraintsOn(field: string, resource: ApiResource | undefined): Constraint[] {
  const rows = BY_FIELD.get(field)?.filter(([, , test]) => !test || (resource && test(resource)));
  return rows?.map(([, constraint]) => constraint) ?? [];
}

export function findViolated(
  text: string,
  field: string,
  resource: ApiResource | undefined,
): Constraint | undefined {
  return constraintsOn(field, resource).find((constraint) => !constraint.accepts(text));
}

export function describeViolation(text: string, { noun, advice }: Constraint): string {
  return `${quote(text)} is not ${noun}, so the API server refuses it; ${advice}`;
}
