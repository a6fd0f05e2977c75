// Where the API server keeps our kinds, and short ways to write one.
import { hookNaming } from '../../src/kinds/execution-hook/example.ts';

export const CRDS = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';
export const STAGES = '/apis/kwok.x-k8s.io/v1alpha1/stages';
export const HOOKS = '/apis/apps.k8s.io/v1alpha1/namespaces/default/executionhook';
export const ACTIONS = '/apis/apps.k8s.io/v1alpha1/namespaces/default/hookaction';

export function named(name: string, object, finalizers?: string[]) {
  return { ...object, metadata: { ...object.metadata, name, ...(finalizers && { finalizers }) } };
}

/** A hook for the pods of these names. */
export function naming(...pods: string[]) {
  return hookNaming(...pods.map((podName) => ({ podName })));
}
