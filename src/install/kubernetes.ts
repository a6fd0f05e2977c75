// The client library's types, as plain data: its classes are never constructed, since their serializer drops fields.
import type * as k8s from '@kubernetes/client-node';

type Plain<T> = T extends Date ? T : T extends object ? { [Key in keyof T]: Plain<T[Key]> } : T;

export type ClientConfig = Plain<k8s.AdmissionregistrationV1WebhookClientConfig>;
export type V1Container = Plain<k8s.V1Container>;
export type V1CustomResourceDefinition = Plain<k8s.V1CustomResourceDefinition>;
export type V1MatchCondition = Plain<k8s.V1MatchCondition>;
export type V1MutatingWebhook = Plain<k8s.V1MutatingWebhook>;
export type V1Probe = Plain<k8s.V1Probe>;
export type V1RoleBinding = Plain<k8s.V1RoleBinding>;
export type V1ValidatingWebhook = Plain<k8s.V1ValidatingWebhook>;
