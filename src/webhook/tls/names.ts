// What the server and an installation must agree on. It imports nothing, so every command can afford it.

/** Who issues the certificate of an installation. */
export const TLS_MODES = ['self-managed', 'service-ca', 'cert-manager'] as const;
export type TlsMode = (typeof TLS_MODES)[number];

/** The name of the Service, and of both webhook configurations. */
export const WEBHOOK_NAME = 'stagedoor';

/** One Secret for each mode, because OpenShift will not take over a Secret that it did not make. */
export const SECRET_NAMES: Record<TlsMode, string> = {
  'self-managed': 'stagedoor-tls-self-managed',
  'service-ca': 'stagedoor-tls-service-ca',
  'cert-manager': 'stagedoor-tls-cert-manager',
};

/** How OpenShift and cert-manager are asked for a certificate, and for its CA's bundle. */
export const ISSUER_ANNOTATIONS = {
  serviceCaSecret: 'service.beta.openshift.io/serving-cert-secret-name',
  serviceCaBundle: 'service.beta.openshift.io/inject-cabundle',
  certManagerBundle: 'cert-manager.io/inject-ca-from',
};

/** The names that a certificate for our Service holds. The API server checks the first. */
export function serviceDnsNames(namespace: string): string[] {
  const name = `${WEBHOOK_NAME}.${namespace}.svc`;
  return [name, `${name}.cluster.local`];
}

/** The pace of the self-managed authority, in seconds. */
export interface Lifetimes {
  caLifetime: number;
  leafLifetime: number;
  /** How long each step of a CA rotation stands before the next: the most that a replica may lag. */
  overlap: number;
}

const DAY = 24 * 60 * 60;

export const DEFAULT_LIFETIMES: Lifetimes = { caLifetime: 3650 * DAY, leafLifetime: 365 * DAY, overlap: DAY };

/** A rotation starts at least three overlaps before the CA expires, and never in the CA's first three. */
export const OVERLAPS_BEFORE_EXPIRY = 3;

export function shortestCaLifetime(overlap: number): number {
  return 2 * OVERLAPS_BEFORE_EXPIRY * overlap;
}

/** Certificates count in whole seconds, and a leaf is renewed with a third of its life left. */
export const SHORTEST_LEAF_LIFETIME = 3;

export const LONGEST_LIFETIME = 100 * 365 * DAY;

export interface AccessRule {
  apiGroups: string[];
  resources: string[];
  resourceNames?: string[];
  verbs: string[];
}

/** What `--tls self-managed` needs in its own namespace: the rules of a Role. */
export const SELF_MANAGED_NAMESPACE_RULES: AccessRule[] = [
  // RBAC cannot limit a create by name.
  { apiGroups: [''], resources: ['secrets'], verbs: ['create'] },
  {
    apiGroups: [''],
    resources: ['secrets'],
    resourceNames: [SECRET_NAMES['self-managed']],
    verbs: ['get', 'list', 'watch', 'update'],
  },
];

/** What `--tls self-managed` needs across the cluster: the rules of a ClusterRole. */
export const SELF_MANAGED_CLUSTER_RULES: AccessRule[] = [
  {
    apiGroups: ['admissionregistration.k8s.io'],
    resources: ['mutatingwebhookconfigurations', 'validatingwebhookconfigurations'],
    resourceNames: [WEBHOOK_NAME],
    verbs: ['get', 'list', 'watch', 'patch'],
  },
];
