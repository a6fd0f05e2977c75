/** The kind that a Stage acts on. */
export interface Target {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
  /** Set for exactly `v1` Pod and Node, which KWOK runs in controllers of their own. */
  readonly typed: 'Pod' | 'Node' | undefined;
}

export function targetOf(resourceRef: { apiGroup?: string; kind?: string } = {}): Target {
  const { apiGroup = 'v1', kind = '' } = resourceRef;
  const slash = apiGroup.indexOf('/');
  const typed = apiGroup === 'v1' && (kind === 'Pod' || kind === 'Node') ? kind : undefined;
  return { group: apiGroup.slice(0, Math.max(slash, 0)), version: apiGroup.slice(slash + 1), kind, typed };
}
