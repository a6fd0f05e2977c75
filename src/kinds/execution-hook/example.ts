export const BY_NAME = { podContainerNamesList: [{ podName: 'pg-0' }] };
export const BY_LABEL = { podContainerSelector: { podSelector: { matchLabels: { app: 'pg' } } } };

/** A sound ExecutionHook, with the given fields of `spec` in place of its own. For the rules' examples. */
export function hook(spec: object = {}): object {
  return {
    apiVersion: 'apps.k8s.io/v1alpha1',
    kind: 'ExecutionHook',
    metadata: { name: 'freeze', namespace: 'default' },
    spec: { actionName: 'fsfreeze', podSelection: BY_NAME, ...spec },
  };
}

export function hookNaming(...pods: object[]): object {
  return hook({ podSelection: { podContainerNamesList: pods } });
}

export function hookSelecting(podSelector: object): object {
  return hook({ podSelection: { podContainerSelector: { podSelector } } });
}

export function hookReporting(...hookStatuses: object[]): object {
  return { ...hook(), status: { hookStatuses } };
}
