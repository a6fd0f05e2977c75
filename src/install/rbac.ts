import { CLUSTER_CHECK_RULES } from '../cluster/rbac.ts';
import { kinds } from '../kinds/index.ts';
import {
  type AccessRule,
  SELF_MANAGED_CLUSTER_RULES,
  SELF_MANAGED_NAMESPACE_RULES,
  type TlsMode,
} from '../webhook/tls/names.ts';
import { AGGREGATED_ROLES, type Entry, type Identity, RBAC_GROUP } from './inventory.ts';
import { header, type Manifest, type V1RoleBinding, withMetadata } from './manifest.ts';

export interface Permissions {
  cluster: AccessRule[];
  namespace: AccessRule[];
}

/** docs/security.md gives the reason for each. */
export function webhookPermissions(tls: TlsMode): Permissions {
  return tls === 'self-managed'
    ? {
        cluster: [...CLUSTER_CHECK_RULES, ...SELF_MANAGED_CLUSTER_RULES],
        namespace: SELF_MANAGED_NAMESPACE_RULES,
      }
    : { cluster: CLUSTER_CHECK_RULES, namespace: [] };
}

/** A ServiceAccount with these permissions. Each role comes before its binding, as RBAC's escalation check needs. */
export function accountWith(permissions: Permissions, identity: Identity, namespace: string): Manifest[] {
  const grant = (role: Entry, binding: Entry, rules: AccessRule[]): Manifest[] => {
    const granted = { ...header(role, namespace), rules };
    const bound: Manifest & V1RoleBinding = {
      ...header(binding, namespace),
      roleRef: { apiGroup: RBAC_GROUP, kind: role.kind, name: role.name },
      subjects: [{ kind: 'ServiceAccount', namespace, name: identity.account.name }],
    };
    return rules.length > 0 ? [granted, bound] : [];
  };
  return [
    header(identity.account, namespace),
    ...grant(identity.clusterRole, identity.clusterBinding, permissions.cluster),
    ...grant(identity.role, identity.binding, permissions.namespace),
  ];
}

/** They add hooks to Kubernetes' own roles. None writes a status, which belongs to the hook controller. */
export function aggregatedRoles(): Manifest[] {
  const role = (entry: Entry, into: string[], verbs: string[]): Manifest & { rules: AccessRule[] } => {
    const labels = Object.fromEntries(into.map((name) => [`${RBAC_GROUP}/aggregate-to-${name}`, 'true']));
    return {
      ...withMetadata(header(entry), labels),
      rules: kinds
        .filter(({ crd }) => crd)
        .map(({ group, resource }) => ({ apiGroups: [group], resources: [resource], verbs })),
    };
  };
  const read = ['get', 'list', 'watch'];
  const write = ['create', 'update', 'patch', 'delete', 'deletecollection'];
  return [
    role(AGGREGATED_ROLES.view, ['view'], read),
    role(AGGREGATED_ROLES.edit, ['edit', 'admin'], [...read, ...write]),
  ];
}
