import type { z } from 'zod';
import { object, openObject, text, typeAndMetadata } from '../../kubernetes/schema/zod.ts';

const configSource = object({
  configMap: object({
    namespace: text,
    name: text,
    kubeletConfigKey: text,
    uid: text,
    resourceVersion: text,
  }),
});

export const schema = object({
  ...typeAndMetadata,
  spec: openObject({ configSource }),
  status: openObject({
    config: object({
      assigned: configSource,
      active: configSource,
      lastKnownGood: configSource,
      error: text,
    }),
  }),
});

export type Node = z.infer<typeof schema>;
export type ConfigSource = z.infer<typeof configSource>;
