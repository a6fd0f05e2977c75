// The AdmissionResponse, within what the API server passes on and the way kubectl prints best.
import { counted } from '../core/wording.ts';
import type { PatchOperation } from './defaults.ts';
import { nameOf, type Request } from './review.ts';
import type { Line, Listing, Summary } from './summary.ts';

export interface Response {
  uid: string;
  allowed: boolean;
  status?: Status;
  patch?: string;
  patchType?: 'JSONPatch';
  warnings?: string[];
  auditAnnotations?: Record<string, string>;
}

interface Status {
  status: 'Failure';
  code: number;
  reason: string;
  message: string;
  details?: { name: string; group: string; kind: string; causes: Cause[] };
}

interface Cause {
  reason: 'FieldValueInvalid';
  field: string;
  message: string;
}

/** kubectl prints the message of a 403 as one line. */
const MAX_PERMISSIONS = 5;

/** Past 4,096 characters the API server cuts every warning to 256. The rest is room for our last line. */
const WARNING_BUDGET = 4000;

export function allowed({ uid }: Request): Response {
  return { uid, allowed: true };
}

export function denied({ uid }: Request, status: Omit<Status, 'status'>): Response {
  return { uid, allowed: false, status: { status: 'Failure', ...status } };
}

/** Nothing if there are no operations. */
export function encodePatch(operations: PatchOperation[]): string | undefined {
  return operations.length === 0 ? undefined : Buffer.from(JSON.stringify(operations)).toString('base64');
}

export function patched(request: Request, patch: string | undefined): Response {
  return patch ? { uid: request.uid, allowed: true, patch, patchType: 'JSONPatch' } : allowed(request);
}

export function judged(request: Request, { refused, waived, warned }: Summary): Response {
  const response = refused.total > 0 ? invalid(request, refused) : allowed(request);
  if (waived.total + warned.total > 0) response.warnings = warningLines(waived, warned);
  if (waived.total > 0) response.auditAnnotations = { 'would-refuse': [...new Set(waived.rules)].join(',') };
  return response;
}

/** kubectl prints the causes and drops the message; other clients do the reverse. */
function invalid(request: Request, { lines, total }: Listing): Response {
  const causes = lines.map(causeOf);
  if (total > lines.length)
    causes.push(causeOf({ field: '...', message: leftOut(total - lines.length, 'more error') }));
  const { group, kind } = request.kind;
  const name = nameOf(request);
  const errors = causes.map(textOf);
  const message = `${titleOf(request)} is invalid: ${errors.length > 1 ? `[${errors.join(', ')}]` : errors.join('')}`;
  return denied(request, { code: 422, reason: 'Invalid', message, details: { name, group, kind, causes } });
}

/** `judgedAlone` is the response without the missing permissions. */
export function forbidden(request: Request, missing: Listing, judgedAlone: Response): Response {
  const also = judgedAlone.status ? `. Also, ${judgedAlone.status.message}` : '';
  const message = `${titleOf(request)} is forbidden: ${listed(missing)}${also}`;
  return denied(request, { code: 403, reason: 'Forbidden', message });
}

export function unavailable(request: Request, unanswered: Listing): Response {
  const message = `${titleOf(request)} was not stored: ${listed(unanswered)}`;
  return denied(request, { code: 503, reason: 'ServiceUnavailable', message });
}

function titleOf(request: Request): string {
  return `${request.kind.kind} "${nameOf(request)}"`;
}

function listed({ lines, total }: Listing): string {
  const shown = lines.slice(0, MAX_PERMISSIONS).map(textOf);
  const more = total - shown.length;
  return (more > 0 ? [...shown, `and ${counted(more, 'more permission')}`] : shown).join(', ');
}

function textOf({ field, message }: Line): string {
  return `${field}: ${message}`;
}

function causeOf(line: Line): Cause {
  return { reason: 'FieldValueInvalid', ...line };
}

function warningLines(waived: Listing, warned: Listing): string[] {
  let length = 0;
  const lines = [...waived.lines, ...warned.lines]
    .map(textOf)
    .filter((line) => (length += line.length) <= WARNING_BUDGET);
  const omitted = waived.total + warned.total - lines.length;
  return omitted > 0 ? [...lines, leftOut(omitted, 'more warning')] : lines;
}

function leftOut(count: number, noun: string): string {
  return `${counted(count, noun)} left out; fix these first`;
}
