import { defineRule, type Finding } from '../../core/finding.ts';
import { Path } from '../../core/path.ts';
import { type Default, defineDefault } from '../default.ts';
import { defineKind, type Settings } from '../kind.ts';
import { checkAction } from './action.ts';
import { needs } from './cluster.ts';
import { hookActionWith } from './example.ts';
import { type HookAction, schema } from './schema.ts';

export const hookAction = defineKind({
  group: 'apps.k8s.io',
  version: 'v1alpha1',
  kind: 'HookAction',
  resource: 'hookaction',
  namespaced: true,
  crd: {
    shortNames: ['ha'],
    columns: [
      { name: 'Program', type: 'string', jsonPath: '.action.exec.command[0]' },
      { name: 'Timeout', type: 'integer', jsonPath: '.timeoutSeconds' },
    ],
  },
  schema,
  specFields: ['action', 'timeoutSeconds'],
  judgesStatus: false,
  defaults,
  check,
  cluster: { author: { field: 'action', needs } },
});

const TIMEOUT = Path.root.child('timeoutSeconds');

const defaultTimeout = defineDefault({
  id: 'hook-action/timeout',
  on: true,
  summary: '`timeoutSeconds`, only where the policy file sets `hookActionTimeoutSeconds`.',
});

const negativeTimeout = defineRule({
  id: 'hook-action/timeout',
  severity: 'deny',
  summary: '`timeoutSeconds` is negative.',
  explanation: 'It is the time after which retries stop. Absent or 0 means until the hook is deleted.',
  bad: hookActionWith({ timeoutSeconds: -1 }),
  good: hookActionWith({ timeoutSeconds: 30 }),
});

function* defaults({ timeoutSeconds }: HookAction, settings: Settings): Iterable<Default> {
  if (timeoutSeconds === undefined && settings.hookActionTimeoutSeconds !== undefined) {
    yield defaultTimeout(TIMEOUT, settings.hookActionTimeoutSeconds);
  }
}

function* check({ action = {}, timeoutSeconds = 0 }: HookAction): Iterable<Finding> {
  yield* checkAction(action, Path.root.child('action'));
  if (timeoutSeconds < 0) {
    const fix = 'give a number of seconds, or 0 to retry until the hook is deleted';
    yield negativeTimeout.at(TIMEOUT, `${timeoutSeconds} is negative; ${fix}`);
  }
}
