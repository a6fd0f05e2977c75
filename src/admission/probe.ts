// How `stagedoor status` learns that a write reached us. A refusal or a default would not do as proof:
// a policy can switch any of them off.
import type { Phase } from './assess.ts';
import type { Response } from './response.ts';
import type { Request } from './review.ts';

/** An object of this name is judged like any other, and gets one more warning in each phase. */
export const PROBE_NAME = 'stagedoor-probe';

/** One release reads what another writes, so the wording is fixed. */
const ACKNOWLEDGEMENT = /^stagedoor answered at \/(mutate|validate); its certificate expires (\S+)$/;

export function acknowledgeProbe(
  phase: Phase,
  request: Request,
  response: Response,
  notAfter?: Date,
): Response {
  if (request.name !== PROBE_NAME || !notAfter) return response;
  const line = `stagedoor answered at /${phase}; its certificate expires ${notAfter.toISOString()}`;
  return { ...response, warnings: [line, ...(response.warnings ?? [])] };
}

export function readAcknowledgement(warning: string): { phase: string; notAfter: Date } | undefined {
  const [, phase, time = ''] = ACKNOWLEDGEMENT.exec(warning) ?? [];
  const notAfter = new Date(time);
  return phase === undefined || Number.isNaN(notAfter.getTime()) ? undefined : { phase, notAfter };
}
