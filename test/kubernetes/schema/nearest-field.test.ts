import { expect, it } from 'vitest';
import { builtInType } from '../../../src/kubernetes/schema/built-in.ts';
import { nearestField } from '../../../src/kubernetes/schema/nearest-field.ts';

const core = (name: string) => builtInType(`io.k8s.api.core.v1.${name}`);

it.each([
  ['podIp', 'PodStatus', { type: 'case', name: 'podIP' }],
  ['mesage', 'PodStatus', { type: 'typo', name: 'message' }],
  ['phase', 'Pod', { type: 'below', holder: 'status', otherHolders: [] }],
  ['running', 'ContainerStatus', { type: 'below', holder: 'state', otherHolders: ['lastState'] }],
  ['lastProbeTime', 'PodStatus', undefined],
  ['colour', 'Pod', undefined],
])('takes %s in a %s for %j', (name, type, expected) => {
  expect(nearestField(name, core(type))).toEqual(expected);
});

it('looks into lists and up a level only when asked', () => {
  const search = { parent: core('Pod'), inLists: true };
  expect(nearestField('lastProbeTime', core('PodStatus'), search)).toMatchObject({ holder: 'conditions' });
  expect(nearestField('spec', core('PodStatus'), search)).toEqual({ type: 'above', name: 'spec' });
});

it('names no holder of a field that many have', () => {
  expect(nearestField('name', core('PodSpec'), { inLists: true })).toBeUndefined();
});
