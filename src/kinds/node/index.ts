import { defineKind } from '../kind.ts';
import { checkKept } from './cluster.ts';
import { checkConfigSources } from './config-source.ts';
import { schema } from './schema.ts';

export const node = defineKind({
  group: '',
  version: 'v1',
  kind: 'Node',
  resource: 'nodes',
  namespaced: false,
  schema,
  specFields: ['spec'],
  judgesStatus: true,
  // A cluster whose Nodes wait for us could never start the pods that we run in.
  failsOpen: true,
  // Recent API servers silently drop both fields after mutating admission.
  judgedWhenMutating: true,
  sendOnlyIf: {
    name: 'has-config-source',
    expression: 'has(object.spec.configSource) || (has(object.status) && has(object.status.config))',
  },
  defaults: () => [],
  check: checkConfigSources,
  cluster: { check: checkKept },
});
