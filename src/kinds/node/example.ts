const CONFIG_MAP = { namespace: 'kube-system', name: 'kubelet-config', kubeletConfigKey: 'kubelet' };

/** A Node with these top-level fields. For the rules' examples. */
export function nodeWith(fields: object): object {
  return { apiVersion: 'v1', kind: 'Node', metadata: { name: 'worker-1' }, ...fields };
}

/** A sound config source, with the given fields in place of its own. */
export function source(configMap: object = {}): object {
  return { configMap: { ...CONFIG_MAP, ...configMap } };
}

export function nodeConfiguredBy(configMap: object = {}): object {
  return nodeWith({ spec: { configSource: source(configMap) } });
}
