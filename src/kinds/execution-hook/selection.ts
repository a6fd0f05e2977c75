import { defineRule, type Finding } from '../../core/finding.ts';
import type { Path } from '../../core/path.ts';
import { quote } from '../../core/wording.ts';
import { wrongChoice } from '../common/choices.ts';
import { BY_LABEL, BY_NAME, hook } from './example.ts';
import { checkLabelSelector } from './label-selector.ts';
import { checkName, duplicate, repeatFinder } from './names.ts';
import { NAMED_PODS, type PodSelection, SELECTION, SELECTION_TYPES, SELECTOR } from './schema.ts';

const notOneMember = defineRule({
  id: 'execution-hook/selection',
  severity: 'deny',
  summary: '`podSelection` has both members, or neither.',
  explanation: 'Pods are chosen either by name or by label. An empty list counts as absent.',
  bad: hook({ podSelection: { ...BY_NAME, ...BY_LABEL } }),
  good: hook({ podSelection: BY_LABEL }),
});

const wrongType = defineRule({
  id: 'execution-hook/selection-type',
  severity: 'deny',
  fixable: true,
  summary: '`podSelection.type` is unknown, or contradicts the member that is set.',
  explanation: 'A controller reads the member that the type names. Leave the type out, and it is filled in.',
  bad: hook({ podSelection: { type: 'Selector', ...BY_NAME } }),
  good: hook({ podSelection: BY_NAME }),
});

const MEMBERS = { NamesList: 'podContainerNamesList', Selector: 'podContainerSelector' };

/** The type of the one member that is set; nothing if both are, or neither. */
export function typeOf(selection: PodSelection): keyof typeof MEMBERS | undefined {
  const byName = Boolean(selection.podContainerNamesList?.length);
  if (byName === Boolean(selection.podContainerSelector)) return undefined;
  return byName ? 'NamesList' : 'Selector';
}

export function* checkSelection(selection: PodSelection): Iterable<Finding> {
  const { podContainerNamesList: pods, podContainerSelector: selector } = selection;
  yield* checkMembers(selection);
  if (pods) yield* checkPods(pods);
  if (selector) {
    yield* checkLabelSelector(selector.podSelector ?? {}, SELECTOR.child('podSelector'));
    yield* checkContainers(selector.containerList ?? [], SELECTOR.child('containerList'));
  }
}

function* checkMembers(selection: PodSelection): Iterable<Finding> {
  const { type } = selection;
  const actual = typeOf(selection);
  if (!actual) {
    const message = selection.podContainerSelector
      ? 'has both podContainerNamesList and podContainerSelector; keep one'
      : 'selects no pod; set podContainerNamesList or podContainerSelector';
    yield notOneMember.at(SELECTION, message, {
      subject: selection.podContainerSelector ? 'both' : 'neither',
    });
  }
  if (!type || type === actual) return;
  if (!SELECTION_TYPES.includes(type)) {
    const types = actual ? [actual] : SELECTION_TYPES;
    yield wrongChoice(wrongType, SELECTION.child('type'), type, types, ', or leave it out');
  } else if (actual) {
    const message = `is ${type}, but ${MEMBERS[actual]} is set; write ${actual}, or leave it out`;
    yield wrongType.at(SELECTION.child('type'), message);
  }
}

function* checkPods(pods: NonNullable<PodSelection['podContainerNamesList']>): Iterable<Finding> {
  const firstIndexOf = repeatFinder();
  for (const [index, { podName = '', containerNames }] of pods.entries()) {
    const at = NAMED_PODS.index(index);
    yield* checkName(podName, 'pod', at.child('podName'));
    const first = firstIndexOf(podName, index);
    if (first !== undefined) {
      const message = `${quote(podName)} is already listed at [${first}]; put its containers in one entry`;
      yield duplicate.at(at.child('podName'), message);
    }
    if (containerNames) yield* checkContainers(containerNames, at.child('containerNames'));
  }
}

function* checkContainers(names: string[], path: Path): Iterable<Finding> {
  const firstIndexOf = repeatFinder();
  for (const [index, name] of names.entries()) {
    yield* checkName(name, 'container', path.index(index));
    const first = firstIndexOf(name, index);
    if (first !== undefined) {
      yield duplicate.at(path.index(index), `${quote(name)} is already listed at [${first}]; remove one`);
    }
  }
}
