// What the controllers of older releases do with Pods and Nodes.
import { expect, it } from 'vitest';
import { STANDARD_POLICY } from '../../../src/admission/policy.ts';
import { check } from '../../../src/offline/check/check.ts';
import { inputsAt } from '../../../src/offline/input/files.ts';
import { fileOf, POD, stage, when, WIDGET } from '../../simulator/simulating.ts';

const starting = (more: object, object = POD) =>
  stage(
    'start',
    { ...when('.status.phase', 'Pending'), next: { statusTemplate: 'phase: Running', ...more } },
    object,
  );
const impersonating = { statusPatchAs: { username: 'kubelet' } };
const config = { apiVersion: 'config.kwok.x-k8s.io/v1alpha1', kind: 'KwokctlConfiguration' };

it.each([
  ['impersonation on a Pod', '0.7', [starting(impersonating)], ['stage/kwok-version possible']],
  ['impersonation on a Pod', '0.8', [starting(impersonating)], []],
  ['impersonation on another kind', '0.7', [starting(impersonating, WIDGET)], []],
  ["a Pod's status with no subresource", '0.5', [starting({ statusSubresource: '' })], []],
  [
    "a Pod's status with no subresource",
    '0.6',
    [starting({ statusSubresource: '' })],
    ['stage/status-subresource certain'],
  ],
  ['a config with no Stage for Nodes', '0.7', [config, starting({})], []],
  [
    'a config with no Stage for Nodes',
    '0.8',
    [config, starting({})],
    ['file/config-built-in-stages certain'],
  ],
])('judges %s for KWOK %s', async (_, kwokVersion, objects, expected) => {
  const found = [];
  for await (const { finding } of check(inputsAt([fileOf(objects)]), {
    policy: { ...STANDARD_POLICY, kwokVersion },
  }))
    if (finding) found.push(`${finding.rule.id} ${finding.certainty}`);
  expect(found).toEqual(expected);
});
