// The AdmissionResponse, within what the API server passes on and the way kubectl prints best.
import { describe, type Finding } from '../core/finding.ts';
import { counted, printable } from '../core/wording.ts';
import type { PatchOperation } from './defaults.ts';
import { nameOf, type Request } from './review.ts';
import type { Tally, Verdict } from './verdict.ts';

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

/** About a screenful. */
const MAX_CAUSES = 50;

/** kubectl prints the message of a 403 as one line. */
const MAX_PERMISSIONS = 5;

/** Past 4,096 characters the API server cuts every warning to 256. The rest is room for our last line. */
const WARNING_BUDGET = 4000;

/** A backstop: rules shorten the values that they quote. */
const MAX_LINE = 1000;

export function allowed({ uid }: Request): Response {
  return { uid, allowed: true };
}

export function denied({ uid }: Request, status: Omit<Status, 'status'>): Response {
  return { uid, allowed: false, status: { status: 'Failure', ...status } };
}

export function patched(request: Request, operations: PatchOperation[]): Response {
  if (operations.length === 0) return allowed(request);
  const patch = Buffer.from(JSON.stringify(operations)).toString('base64');
  return { uid: request.uid, allowed: true, patch, patchType: 'JSONPatch' };
}

export function judged(request: Request, { refusals, waived, warnings }: Verdict): Response {
  const response = refusals.total > 0 ? invalid(request, refusals) : allowed(request);
  if (waived.total + warnings.total > 0) response.warnings = warningLines(waived, warnings);
  if (waived.total > 0) {
    response.auditAnnotations = {
      'would-refuse': [...new Set(waived.kept.map(({ rule }) => rule.id))].join(','),
    };
  }
  return response;
}

/** kubectl prints the causes and drops the message; other clients do the reverse. */
function invalid(request: Request, { kept, total }: Tally): Response {
  const causes = kept
    .slice(0, MAX_CAUSES)
    .map((finding) => cause(finding.path.toString(), describe(finding)));
  if (total > causes.length) causes.push(cause('...', leftOut(total - causes.length, 'more error')));
  const { group, kind } = request.kind;
  const name = nameOf(request);
  const errors = causes.map(({ field, message }) => `${field}: ${message}`);
  const message = `${kind} "${name}" is invalid: ${errors.length > 1 ? `[${errors.join(', ')}]` : errors.join('')}`;
  return denied(request, { code: 422, reason: 'Invalid', message, details: { name, group, kind, causes } });
}

/** `judgedAlone` is the response without the missing permissions. */
export function forbidden(request: Request, missing: Finding[], judgedAlone: Response): Response {
  const also = judgedAlone.status ? `. Also, ${judgedAlone.status.message}` : '';
  const message = `${request.kind.kind} "${nameOf(request)}" is forbidden: ${listed(missing)}${also}`;
  return denied(request, { code: 403, reason: 'Forbidden', message });
}

export function unavailable(request: Request, unanswered: Finding[]): Response {
  const message = `${request.kind.kind} "${nameOf(request)}" was not stored: ${listed(unanswered)}`;
  return denied(request, { code: 503, reason: 'ServiceUnavailable', message });
}

function listed(findings: Finding[]): string {
  const lines = findings.slice(0, MAX_PERMISSIONS).map(lineOf);
  const more = findings.length - lines.length;
  return (more > 0 ? [...lines, `and ${counted(more, 'more permission')}`] : lines).join(', ');
}

/** The API server drops a warning that holds a control character. */
function lineOf(finding: Finding): string {
  return printable(`${finding.path.toString()}: ${describe(finding)}`, MAX_LINE);
}

function cause(field: string, message: string): Cause {
  return { reason: 'FieldValueInvalid', field, message: printable(message, MAX_LINE) };
}

function warningLines(waived: Tally, warnings: Tally): string[] {
  const lines: string[] = [];
  let length = 0;
  for (const finding of [...waived.kept, ...warnings.kept]) {
    const line = lineOf(finding);
    length += line.length;
    if (length > WARNING_BUDGET) break;
    lines.push(line);
  }
  const omitted = waived.total + warnings.total - lines.length;
  return omitted > 0 ? [...lines, leftOut(omitted, 'more warning')] : lines;
}

function leftOut(count: number, noun: string): string {
  return `${counted(count, noun)} left out; fix these first`;
}
