// It imports nothing, so that printing an installation does not load the client.

/** What `--cluster` needs: the rules of a ClusterRole. Discovery, OpenAPI and the version are open to every account. */
export const CLUSTER_CHECK_RULES = [
  // Whether an author, or KWOK, holds a permission. A review stores nothing.
  { apiGroups: ['authorization.k8s.io'], resources: ['subjectaccessreviews'], verbs: ['create'] },
  // Which kinds are custom resources, their fields, and when what the cluster serves has changed.
  {
    apiGroups: ['apiextensions.k8s.io'],
    resources: ['customresourcedefinitions'],
    verbs: ['get', 'list', 'watch'],
  },
  // Whether KWOK's account exists. It cannot be limited by name, since a policy file may name any.
  { apiGroups: [''], resources: ['serviceaccounts'], verbs: ['get', 'list', 'watch'] },
  // Whether the HookAction that a hook names exists. With `get` alone, each hook costs a call.
  { apiGroups: ['apps.k8s.io'], resources: ['hookaction'], verbs: ['get', 'list', 'watch'] },
  // The Stages that a new one is compared with.
  { apiGroups: ['kwok.x-k8s.io'], resources: ['stages'], verbs: ['list'] },
];
