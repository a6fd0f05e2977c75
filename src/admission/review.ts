// The AdmissionReview as it arrives: admission.k8s.io/v1.
import * as z from 'zod';
import { printableName } from '../core/names.ts';
import { isRecord, isTextList } from '../core/record.ts';
import { findKind } from '../kinds/index.ts';
import type { Subject } from '../kubernetes/permission.ts';
import { metadataText, type Write } from './write.ts';

export const ENVELOPE = { apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview' } as const;

const anObject = z.custom<object>(isRecord, 'expected an object');

/** Each list is tested as a whole, so that a million wrong items make one error. */
const userInfo = z.object({
  username: z.string().nullish(),
  uid: z.string().nullish(),
  groups: z.custom<string[]>(isTextList, 'expected a list of strings').nullish(),
  extra: z
    .custom<Record<string, string[] | null>>(
      // Go writes an empty list as null.
      (value) => isRecord(value) && Object.values(value).every((list) => list === null || isTextList(list)),
      'expected a map of lists of strings',
    )
    .nullish(),
});

const request = z.object({
  uid: z.string().min(1),
  kind: z.object({ group: z.string().default(''), version: z.string(), kind: z.string() }),
  operation: z.enum(['CREATE', 'UPDATE', 'DELETE', 'CONNECT']),
  subResource: z.string().nullish(),
  name: z.string().nullish(),
  namespace: z.string().nullish(),
  userInfo: userInfo.nullish(),
  object: anObject.nullish(),
  oldObject: anObject.nullish(),
});

const review = z.compile(
  z.object({
    apiVersion: z.literal(ENVELOPE.apiVersion),
    kind: z.literal(ENVELOPE.kind),
    request,
  }),
);

export type Request = z.infer<typeof request>;

/** The request in a body, or what keeps the body from being an AdmissionReview. */
export function readReview(body: unknown): { request: Request } | { problem: string } {
  const parsed = review.safeParse(body);
  if (!parsed.success) return { problem: parsed.error.issues.map(describeIssue).join('; ') };
  const { request } = parsed.data;
  if (stores(request) && !request.object)
    return { problem: `request.object: ${request.operation} needs one` };
  return { request };
}

function describeIssue({ path, message }: z.core.$ZodIssue): string {
  return `${path.join('.') || 'body'}: ${message.replace('Invalid input: ', '')}`;
}

function stores({ operation }: Request): boolean {
  return operation === 'CREATE' || operation === 'UPDATE';
}

/** Nothing for a delete, or for a kind or a subresource that we have no rules for. */
export function writeOf(request: Request): Write | undefined {
  const { object, oldObject, operation, subResource } = request;
  const kind = findKind(request.kind);
  if (!kind || !object || !stores(request) || (subResource && subResource !== 'status')) return undefined;
  return {
    kind,
    object,
    namespace: request.namespace ?? undefined,
    oldObject: operation === 'UPDATE' ? (oldObject ?? undefined) : undefined,
    toStatus: subResource === 'status',
  };
}

/** The object's name, safe to print. */
export function nameOf(request: Request): string {
  return printableName(givenName(request));
}

/** The request has no name yet when the name is generated. */
function givenName({ name, object }: Request): string {
  return name || (metadataText(object, 'name') ?? metadataText(object, 'generateName') ?? '');
}

export function subjectOf({ userInfo }: Request): Subject {
  const { username, groups, uid, extra } = userInfo ?? {};
  return {
    user: username ?? '',
    groups: groups ?? [],
    uid: uid ?? undefined,
    extra: extra
      ? Object.fromEntries(Object.entries(extra).map(([key, list]) => [key, list ?? []]))
      : undefined,
  };
}

/** All that the response, the access reviews, logs and metrics need of a request. */
export function withoutObjects(request: Request): Request {
  const { uid, kind, operation, namespace, userInfo } = request;
  return { uid, kind, operation, namespace, userInfo, name: givenName(request) };
}
