// What is true of built-in kinds, but is not in their OpenAPI. Types go by their full Go names.

const CORE = 'io.k8s.api.core.v1.';

const CONDITION_STATUSES = ['True', 'False', 'Unknown'];
const ADDRESS_TYPES = ['Hostname', 'InternalIP', 'ExternalIP', 'InternalDNS', 'ExternalDNS'];

/** Set by the API server on create, or a struct that Go writes out even when it is empty. */
const ALWAYS_SET = new Map([
  [`${CORE}PodSpec`, ['containers', 'restartPolicy', 'dnsPolicy', 'schedulerName']],
  [`${CORE}PodStatus`, ['phase']],
  [`${CORE}NodeStatus`, ['nodeInfo', 'daemonEndpoints']],
  [`${CORE}ServiceSpec`, ['type']],
  [`${CORE}ServiceStatus`, ['loadBalancer']],
  [`${CORE}NamespaceStatus`, ['phase']],
  [`${CORE}PersistentVolumeStatus`, ['phase']],
  [`${CORE}PersistentVolumeClaimStatus`, ['phase']],
  ['io.k8s.api.networking.v1.IngressStatus', ['loadBalancer']],
]);

export function alwaysSetIn(type: string | undefined): readonly string[] | undefined {
  return ALWAYS_SET.get(type ?? '');
}

export function enumOf(type: string, field: string): readonly string[] | undefined {
  if (field === 'status' && type.endsWith('Condition')) return CONDITION_STATUSES;
  return field === 'type' && type === `${CORE}NodeAddress` ? ADDRESS_TYPES : undefined;
}

/** The API server trusts controllers with the enums of a status. */
export function storesAnyValue(type: string): boolean {
  return /(Status|Condition|NodeAddress)$/.test(type);
}

const FORMATS = new Map([
  ['io.k8s.apimachinery.pkg.api.resource.Quantity', 'quantity'],
  ['io.k8s.apimachinery.pkg.apis.meta.v1.MicroTime', 'micro-time'],
]);

export function formatOf(type: string): string | undefined {
  return FORMATS.get(type);
}
