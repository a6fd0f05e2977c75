import type { z } from 'zod';
import { object, openObject, text, typeAndMetadata } from '../../kubernetes/schema/zod.ts';

const configSource = object({
  configMap: object({
    namespace: text.describe("The ConfigMap's namespace. Required."),
    name: text.describe("The ConfigMap's name. Required."),
    kubeletConfigKey: text.describe('The key that holds the configuration. Required.'),
    uid: text.describe("The ConfigMap's uid. Required in status, and forbidden in spec."),
    resourceVersion: text.describe("The ConfigMap's version. Required in status, and forbidden in spec."),
  }).describe("The ConfigMap with the kubelet's configuration. Required."),
});

export const schema = object({
  ...typeAndMetadata,
  spec: openObject({
    configSource: configSource.describe(
      'Where the kubelet gets its configuration. Kubernetes 1.22 turned this off.',
    ),
  }).describe('What is wanted of the Node.'),
  status: openObject({
    config: object({
      assigned: configSource.describe('The configuration that the kubelet was told to use.'),
      active: configSource.describe('The one that it runs.'),
      lastKnownGood: configSource.describe('The one that it falls back on.'),
      error: text.describe('Why it does not run the assigned one.'),
    }).describe('What became of spec.configSource.'),
  }).describe('What the kubelet reports.'),
}).describe('Of a Node, stagedoor knows only the config sources.');

export type Node = z.infer<typeof schema>;
export type ConfigSource = z.infer<typeof configSource>;
