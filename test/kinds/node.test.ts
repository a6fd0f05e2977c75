import { expect, it } from 'vitest';
import { nodeConfiguredBy, nodeWith, source } from '../../src/kinds/node/example.ts';
import { decide, findingsOf } from '../support/review.ts';

const AT = 'deny spec.configSource.configMap';

it.each([
  [{}, []],
  [{ uid: '', resourceVersion: '' }, []],
  [{ kubeletConfigKey: '..data' }, [`${AT}.kubeletConfigKey node/config-key`]],
  [{ kubeletConfigKey: null }, [`${AT}.kubeletConfigKey node/config-key`]],
  [{ kubeletConfigKey: 7 }, [`${AT}.kubeletConfigKey object/type`]],
  [{ namespace: '', name: 'Config' }, [`${AT}.namespace node/config-map`, `${AT}.name node/config-map`]],
  [
    { uid: 'a', resourceVersion: '1' },
    [`${AT}.uid node/version-in-spec`, `${AT}.resourceVersion node/version-in-spec`],
  ],
])('judges the ConfigMap %j', (configMap, expected) => {
  expect(findingsOf(nodeConfiguredBy(configMap))).toEqual(expected);
});

it.each(['assigned', 'active', 'lastKnownGood'])('judges status.config.%s', (role) => {
  const node = nodeWith({ status: { config: { [role]: source({ uid: 'a' }) } } });
  expect(findingsOf(node, { oldObject: nodeWith({}), subResource: 'status' })).toEqual([
    `deny status.config.${role}.configMap.resourceVersion node/version-in-status`,
  ]);
});

it('refuses in /mutate too, and names the retired field', () => {
  const { response } = decide('mutate', nodeWith({ spec: { configSource: {} } }));
  expect(response.allowed).toBe(false);
  expect(response.status?.message).toContain('configMapRef');
});

it('leaves the rest of a Node alone', () => {
  const node = nodeWith({ spec: { taints: 5 }, status: { capacity: { cpu: 4 }, images: [null] } });
  expect(decide('mutate', node).response).toEqual({ uid: expect.any(String), allowed: true });
});
