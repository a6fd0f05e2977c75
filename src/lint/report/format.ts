import { printable } from '../../text/printable.ts';
import type { Identity, Remark } from '../outcome.ts';
import type { Summary } from './summary.ts';

/** A report is its opening, each finding as it comes, and its closing. */
export interface Format {
  readonly opening: string;
  finding(remark: Remark, isFirst: boolean): string;
  closing(summary: Summary): string;
}

/** The longest name in Kubernetes. */
const LONGEST_NAME = 253;

/** `Stage pod-ready`, `ExecutionHook db/freeze`. */
export function nameOf({ kind, namespace, name = '' }: Identity): string {
  const parts = namespace === undefined ? [name] : [namespace, name];
  return `${kind} ${parts.map((part) => printable(part, LONGEST_NAME)).join('/')}`;
}

/** The field and the message. Without a file to point into, a fault in code gives its place in that code. */
export function sentenceOf({ finding: { path, place, message }, location }: Remark): string {
  const inCode = place && !location ? `${place.line}:${place.column}` : '';
  return [path.toString(), inCode, message].filter(Boolean).join(': ');
}

/** One item of a JSON list, on a line of its own. */
export function jsonItem(item: object, isFirst: boolean): string {
  return `${isFirst ? '' : ','}\n${JSON.stringify(item)}`;
}
