// What the API server asks of a string besides its schema. The checker looks up the literals of a Stage here, and
// storage every string that a write changes.
import * as z from 'zod';
import { annotationKey, labelValue, type NameFormat, qualifiedName } from '../../core/names.ts';
import { quote } from '../../core/wording.ts';
import { type ApiResource, builtInName } from '../schema/resource.ts';
import type { Schema } from '../schema/schema.ts';

interface Constraint extends NameFormat {
  /** What the string must be, such as "an IP address". */
  readonly noun: string;
  /** Matches a character that it cannot hold, which is enough to judge a text that is only partly known. */
  readonly foreign?: RegExp;
}

const NOT_IN_AN_ADDRESS = /[^\da-f.:]/i;

const ADDRESS: Constraint = {
  noun: 'an IP address',
  advice: 'write one such as 10.0.0.2',
  foreign: NOT_IN_AN_ADDRESS,
  accepts(text) {
    if (NOT_IN_AN_ADDRESS.test(text)) return false;
    // The API server takes zeros before a number.
    const bare = text.replace(/\b0+\B/g, '');
    return text === '' || z.regexes.ipv4.test(bare) || URL.canParse(`http://[${bare}]`);
  },
};

const LABEL_VALUE: Constraint = {
  ...labelValue,
  noun: 'a label value',
  advice: `${labelValue.advice}, or write an annotation`,
  foreign: /[^\w.-]/,
};

const FINALIZER_WITH_DOMAIN: Constraint = {
  noun: 'a finalizer with a domain',
  advice: 'write it like example.com/cleanup',
  accepts: (name) => name.includes('/') || ['kubernetes', 'orphan', 'foregroundDeletion'].includes(name),
};

/** Other groups, such as those of Leases and of custom resources, take a finalizer with no domain. */
const NEEDS_DOMAIN = /^(|apps|autoscaling|batch|(networking|rbac\.authorization|storage)\.k8s\.io)$/;

type KindTest = (resource: ApiResource) => boolean;

const needsDomain: KindTest = ({ group, kind, openApi }) =>
  NEEDS_DOMAIN.test(group) && kind !== 'Event' && !openApi;

function only(...kinds: string[]): KindTest {
  return (resource) => kinds.includes(builtInName(resource));
}

/** In a field, `*` is each item of a list or value of a map, and `<key>` is each key. With no test, it is any kind. */
const CONSTRAINTS: readonly (readonly [field: string, Constraint, KindTest?])[] = [
  ['metadata.labels.<key>', { ...qualifiedName, noun: 'a valid key' }],
  ['metadata.labels.*', LABEL_VALUE],
  ['metadata.annotations.<key>', { ...annotationKey, noun: 'a valid key' }],
  ['metadata.finalizers.*', { ...qualifiedName, noun: 'a valid finalizer' }],
  ['metadata.finalizers.*', FINALIZER_WITH_DOMAIN, needsDomain],
  ['status.podIP', ADDRESS, only('Pod')],
  ['status.podIPs.*.ip', ADDRESS, only('Pod')],
  ['status.hostIPs.*.ip', ADDRESS, only('Pod')],
  ['status.loadBalancer.ingress.*.ip', ADDRESS, only('Service', 'Ingress')],
];

/** The field, as the table writes it, of a member of `parent`. The object itself is the field "". */
export function memberOf(parent: string, { type }: Schema, key: string | number): string {
  const name = type === 'list' || type === 'map' ? '*' : String(key);
  return parent === '' ? name : `${parent}.${name}`;
}

/** With no resource, only those of every kind. */
export function constraintsOn(field: string, resource: ApiResource | undefined): Constraint[] {
  const rows = CONSTRAINTS.filter(
    ([name, , test]) => name === field && (!test || (resource && test(resource))),
  );
  return rows.map(([, constraint]) => constraint);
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
