// The name of every object that an installation can have. The operator prunes by these tables and
// `uninstall` removes by them, so an entry stays even when no release installs its object any more.
import { SECRET_NAMES, type TlsMode, WEBHOOK_NAME } from '../webhook/tls/names.ts';

export interface Entry {
  apiVersion: string;
  kind: string;
  resource: string;
  namespaced: boolean;
  name: string;
}

function type(apiVersion: string, kind: string, scope: 'namespace' | 'cluster'): (name: string) => Entry {
  const resource = `${kind.toLowerCase().replace(/y$/, 'ie')}s`;
  return (name) => ({ apiVersion, kind, resource, namespaced: scope === 'namespace', name });
}

export function entryOf(object: {
  apiVersion: string;
  kind: string;
  metadata: { name: string; namespace?: string };
}): Entry {
  const { apiVersion, kind, metadata } = object;
  return type(apiVersion, kind, metadata.namespace === undefined ? 'cluster' : 'namespace')(metadata.name);
}

export function isSame(one: Entry, other: Entry): boolean {
  return one.kind === other.kind && one.name === other.name;
}

export const RBAC_GROUP = 'rbac.authorization.k8s.io';
const RBAC = `${RBAC_GROUP}/v1`;
const ADMISSION = 'admissionregistration.k8s.io/v1';
const MONITORING = 'monitoring.coreos.com/v1';
const CERT_MANAGER = 'cert-manager.io/v1';

/** The APIs that Kubernetes does not ship, each with what to do if it is missing. */
export const ADD_ONS = new Map([
  [CERT_MANAGER, 'install cert-manager, or choose another --tls'],
  [MONITORING, 'install the Prometheus Operator, or turn podMonitor and prometheusRule off'],
]);

export const namespaceEntry = type('v1', 'Namespace', 'cluster');
export const crdEntry = type('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'cluster');
const deployment = type('apps/v1', 'Deployment', 'namespace');
const clusterRole = type(RBAC, 'ClusterRole', 'cluster');
const configMap = type('v1', 'ConfigMap', 'namespace');
const secret = type('v1', 'Secret', 'namespace');
const issuer = type(CERT_MANAGER, 'Issuer', 'namespace');
const certificate = type(CERT_MANAGER, 'Certificate', 'namespace');

/** An account and its permissions. */
export type Identity = Record<'account' | 'clusterRole' | 'role' | 'clusterBinding' | 'binding', Entry>;

function identity(name: string): Identity {
  return {
    account: type('v1', 'ServiceAccount', 'namespace')(name),
    clusterRole: clusterRole(name),
    role: type(RBAC, 'Role', 'namespace')(name),
    clusterBinding: type(RBAC, 'ClusterRoleBinding', 'cluster')(name),
    binding: type(RBAC, 'RoleBinding', 'namespace')(name),
  };
}

/** Written by whoever issues the certificate. We only ever remove them. */
export const SECRETS = {
  selfManaged: secret(SECRET_NAMES['self-managed']),
  serviceCa: secret(SECRET_NAMES['service-ca']),
  certManager: secret(SECRET_NAMES['cert-manager']),
  certManagerCa: secret(`${SECRET_NAMES['cert-manager']}-ca`),
};

/** The first holds the certificate that is served. */
export const SECRETS_OF: Record<TlsMode, [Entry, ...Entry[]]> = {
  'self-managed': [SECRETS.selfManaged],
  'service-ca': [SECRETS.serviceCa],
  'cert-manager': [SECRETS.certManager, SECRETS.certManagerCa],
};

/** In the order of creation. Removal goes the other way. */
export const WEBHOOK = {
  ...identity(WEBHOOK_NAME),
  policy: configMap('stagedoor-policy'),
  clientCa: configMap('stagedoor-client-ca'),
  rootIssuer: issuer('stagedoor-root'),
  caCertificate: certificate('stagedoor-ca'),
  caIssuer: issuer('stagedoor-ca'),
  certificate: certificate(WEBHOOK_NAME),
  service: type('v1', 'Service', 'namespace')(WEBHOOK_NAME),
  deployment: deployment(WEBHOOK_NAME),
  budget: type('policy/v1', 'PodDisruptionBudget', 'namespace')(WEBHOOK_NAME),
  networkPolicy: type('networking.k8s.io/v1', 'NetworkPolicy', 'namespace')(WEBHOOK_NAME),
  podMonitor: type(MONITORING, 'PodMonitor', 'namespace')(WEBHOOK_NAME),
  prometheusRule: type(MONITORING, 'PrometheusRule', 'namespace')(WEBHOOK_NAME),
  mutating: type(ADMISSION, 'MutatingWebhookConfiguration', 'cluster')(WEBHOOK_NAME),
  validating: type(ADMISSION, 'ValidatingWebhookConfiguration', 'cluster')(WEBHOOK_NAME),
};

export const OPERATOR = {
  ...identity('stagedoor-operator'),
  deployment: deployment('stagedoor-operator'),
  lease: type('coordination.k8s.io/v1', 'Lease', 'namespace')('stagedoor-operator'),
};

export const AGGREGATED_ROLES = { view: clusterRole('stagedoor-view'), edit: clusterRole('stagedoor-edit') };

export const CONFIGURATIONS = [WEBHOOK.mutating, WEBHOOK.validating];

/** All but the namespace and the CRDs, which hold users' objects. A Secret goes after what would remake it. */
export const REMOVAL_ORDER = [
  ...Object.values(AGGREGATED_ROLES),
  ...Object.values(WEBHOOK).reverse(),
  ...Object.values(SECRETS),
];
