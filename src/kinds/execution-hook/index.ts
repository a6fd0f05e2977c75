import type { Finding } from '../../core/finding.ts';
import { defineKind } from '../kind.ts';
import { cluster } from './cluster.ts';
import { defaults } from './defaults.ts';
import { checkName } from './names.ts';
import { ACTION_NAME, type ExecutionHook, schema } from './schema.ts';
import { checkSelection } from './selection.ts';
import { checkStatuses, checkUpdate } from './status.ts';

export const executionHook = defineKind({
  group: 'apps.k8s.io',
  version: 'v1alpha1',
  kind: 'ExecutionHook',
  resource: 'executionhook',
  namespaced: true,
  crd: {
    shortNames: ['eh'],
    columns: [
      { name: 'Action', type: 'string', jsonPath: '.spec.actionName' },
      { name: 'Selection', type: 'string', jsonPath: '.spec.podSelection.type' },
      // A column shows only the first value that its path finds, so success and failure each have their own.
      { name: 'Succeeded-In', type: 'string', jsonPath: '.status.hookStatuses[?(@.succeed==true)].podName' },
      { name: 'Failed-In', type: 'string', jsonPath: '.status.hookStatuses[?(@.succeed==false)].podName' },
      {
        name: 'Error',
        type: 'string',
        jsonPath: '.status.hookStatuses[?(@.succeed==false)].error.errorType',
      },
    ],
  },
  schema,
  specFields: ['spec'],
  judgesStatus: true,
  defaults,
  check,
  checkUpdate,
  cluster,
});

function* check(hook: ExecutionHook): Iterable<Finding> {
  const { spec } = hook;
  yield* checkName(spec?.actionName, 'HookAction', ACTION_NAME);
  yield* checkSelection(spec?.podSelection ?? {});
  yield* checkStatuses(hook);
}
