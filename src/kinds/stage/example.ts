export const DEPLOYMENTS = { resourceRef: { apiGroup: 'apps/v1', kind: 'Deployment' } };

/** A sound Stage for Pods, with the given fields of `spec` in place of its own. For the rules' examples. */
export function stage(spec: object): object {
  const action = 'next' in spec || 'steps' in spec ? {} : { steps: [{ delete: true }] };
  return {
    apiVersion: 'kwok.x-k8s.io/v1alpha1',
    kind: 'Stage',
    metadata: { name: 'example' },
    spec: { resourceRef: { apiGroup: 'v1', kind: 'Pod' }, selector: {}, ...spec, ...action },
  };
}

/** A match expression on the phase. */
export function phaseIn(...values: string[]): object {
  return { key: '.status.phase', operator: 'In', values };
}

/** A Stage with this one match expression. */
export function stageMatching(expression: object, spec: object = {}): object {
  return stage({ selector: { matchExpressions: [expression] }, ...spec });
}

/** A Stage whose one step patches the status; `patch` adds to or overrides that. */
export function stagePatching(patch: object, spec: object = {}): object {
  const whole = { subresource: 'status', root: 'status', template: 'phase: Running', ...patch };
  return stage({ steps: [{ patch: whole }], ...spec });
}
