// Whether losing one node would take every replica, though another node could run one.
import * as z from 'zod';
import { printable } from '../../core/wording.ts';
import { type InstallContext, listAll } from '../live/objects.ts';
import type { Pod } from './pods.ts';

const taint = z.object({ key: z.string(), value: z.string().default(''), effect: z.string() });

const node = z.object({
  metadata: z.object({ name: z.string() }),
  spec: z.object({ unschedulable: z.boolean().default(false), taints: z.array(taint).default([]) }),
});

const requirements = z
  .array(z.object({ key: z.string(), operator: z.string(), values: z.array(z.string()).default([]) }))
  .default([]);

const term = z.object({ matchExpressions: requirements, matchFields: requirements });

const toleration = taint.partial().extend({ operator: z.string().default('Equal') });

/** What in a pod's spec limits its choice of nodes. */
const placement = z.object({
  nodeSelector: z.record(z.string(), z.string()).default({}),
  tolerations: z.array(toleration).default([]),
  affinity: z
    .object({
      nodeAffinity: z
        .object({
          requiredDuringSchedulingIgnoredDuringExecution: z
            .object({ nodeSelectorTerms: z.array(term) })
            .optional(),
        })
        .optional(),
    })
    .optional(),
});

export async function sharedNode(context: InstallContext, pods: Pod[]): Promise<string[]> {
  const placed = pods.filter(({ spec }) => spec.nodeName !== undefined);
  const [first, second] = placed;
  if (!first || !second || placed.some(({ spec }) => spec.nodeName !== first.spec.nodeName)) return [];
  const other = (await nodesFor(context, first)).find((name) => name !== first.spec.nodeName);
  if (other === undefined) return [];
  const warning =
    `every replica is on node ${first.spec.nodeName ?? ''}, so none would answer if it were lost, though node ${other} could run one; ` +
    `move one with "kubectl -n ${context.namespace} delete pod ${first.metadata.name}"`;
  return [printable(warning, 1000)];
}

/** The nodes that the pod may be scheduled on, room aside. The API server selects them, since fake ones can be many. */
async function nodesFor(context: InstallContext, pod: Pod): Promise<string[]> {
  const { nodeSelector, tolerations, affinity } = placement.parse(pod.spec);
  const required = affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution;
  const labels = Object.entries(nodeSelector).map((label) => label.join('='));
  const lists = (required?.nodeSelectorTerms ?? [term.parse({})]).map(({ matchExpressions, matchFields }) =>
    listAll(context, { apiVersion: 'v1', resource: 'nodes' }, node, {
      labelSelector: [...labels, ...matchExpressions.map(selectorOf)].join(),
      fieldSelector: matchFields
        .map(({ key, operator, values }) => `${key}${operator === 'In' ? '=' : '!='}${values.join()}`)
        .join(),
    }),
  );
  const isOpen = ({ spec }: z.infer<typeof node>): boolean =>
    !spec.unschedulable &&
    spec.taints.every(
      (one) => one.effect === 'PreferNoSchedule' || tolerations.some((each) => tolerates(each, one)),
    );
  return (await Promise.all(lists))
    .flat()
    .filter(isOpen)
    .map(({ metadata }) => metadata.name);
}

function selectorOf({ key, operator, values }: z.infer<typeof requirements>[number]): string {
  switch (operator) {
    case 'Exists':
      return key;
    case 'DoesNotExist':
      return `!${key}`;
    case 'Gt':
      return `${key}>${values.join()}`;
    case 'Lt':
      return `${key}<${values.join()}`;
    default:
      return `${key} ${operator.toLowerCase()} (${values.join()})`;
  }
}

function tolerates(
  given: z.infer<typeof toleration>,
  { key, value, effect }: z.infer<typeof taint>,
): boolean {
  const matchesValue = given.operator === 'Exists' || (given.value ?? '') === value;
  return (given.key ?? key) === key && (given.effect ?? effect) === effect && matchesValue;
}
