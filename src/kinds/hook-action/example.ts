/** A sound HookAction, with the given fields in place of its own. For the rules' examples. */
export function hookActionWith(fields: object = {}): object {
  return {
    apiVersion: 'apps.k8s.io/v1alpha1',
    kind: 'HookAction',
    metadata: { name: 'fsfreeze', namespace: 'default' },
    action: { exec: { command: ['fsfreeze', '--freeze', '/data'] } },
    ...fields,
  };
}

export function hookActionRunning(...command: string[]): object {
  return hookActionWith({ action: { exec: { command } } });
}
