// A hook against the pods of its namespace. Only commands run this, since the webhook may not read pods.
import { defineRule, type Finding } from '../../core/finding.ts';
import type { Path } from '../../core/path.ts';
import { didYouMean, fewFields, quote } from '../../core/wording.ts';
import { hookNaming } from './example.ts';
import { matches } from './label-selector.ts';
import { NAMED_PODS, type PodSelection, SELECTOR } from './schema.ts';

export const noTarget = defineRule({
  id: 'execution-hook/no-target',
  severity: 'warn',
  needs: 'pods',
  summary: 'A hook that has not run names a pod or a container that does not exist, or selects no pod.',
  explanation:
    'The action cannot run there. The pods are listed with your own credentials; the webhook never reads them. The examples are for a namespace with the pod `pg-0`.',
  bad: hookNaming({ podName: 'pg0' }),
  good: hookNaming({ podName: 'pg-0' }),
});

export interface Pod {
  readonly labels: ReadonlyMap<string, string>;
  readonly containers: readonly string[];
}

/** `pods` has all those of the hook's namespace, by name. */
export function* checkTargets(
  selection: PodSelection,
  namespace: string,
  pods: ReadonlyMap<string, Pod>,
): Iterable<Finding> {
  const { podContainerNamesList: named = [], podContainerSelector: selector } = selection;
  for (const [index, { podName = '', containerNames }] of named.entries()) {
    const at = NAMED_PODS.index(index);
    const pod = pods.get(podName);
    if (pod) yield* checkContainers(containerNames, [pod], at.child('containerNames'));
    else {
      const advice = (): string => didYouMean(podName, pods.keys()) || '; create it, or name one that exists';
      yield noTarget.at(
        at.child('podName'),
        () => `there is no pod ${quote(podName)} in namespace ${quote(namespace)}${advice()}`,
      );
    }
  }
  if (!selector) return;
  const selected = [...pods.values()].filter(({ labels }) => matches(selector.podSelector ?? {}, labels));
  if (selected.length > 0)
    yield* checkContainers(selector.containerList, selected, SELECTOR.child('containerList'));
  else {
    const advice = `compare it with "kubectl get pods -n ${namespace} --show-labels"`;
    yield noTarget.at(SELECTOR.child('podSelector'), `selects no pod; ${advice}`);
  }
}

function* checkContainers(names: string[] | undefined, pods: Pod[], path: Path): Iterable<Finding> {
  const known = new Set(pods.flatMap(({ containers }) => containers));
  for (const [index, name] of (names ?? []).entries()) {
    if (known.has(name)) continue;
    const advice = didYouMean(name, known) || `; ${fewFields(known, 'write') ?? 'name one that exists'}`;
    const problem = pods.length === 1 ? 'the pod has no' : 'none of the selected pods has a';
    yield noTarget.at(path.index(index), `${problem} container ${quote(name)}${advice}`);
  }
}
