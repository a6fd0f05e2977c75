import { defineRule, type Finding } from '../../core/finding.ts';
import { Path } from '../../core/path.ts';
import type { Spec } from '../../kwok/stage.ts';
import { stage } from './example.ts';

const draftField = defineRule({
  id: 'stage/draft-field',
  severity: 'deny',
  summary: '`spec.impersonationConfig` or `spec.isStatusSubresource` is set.',
  explanation: 'Both come from drafts of KWOK, and no release reads them.',
  bad: stage({ impersonationConfig: { username: 'kubelet' }, next: { statusTemplate: 'phase: Running' } }),
  good: stage({ next: { statusTemplate: 'phase: Running', statusPatchAs: { username: 'kubelet' } } }),
});

const DRAFTS = [
  { field: 'impersonationConfig', successor: 'next.statusPatchAs' },
  { field: 'isStatusSubresource', successor: 'next.statusSubresource' },
] as const;

export function checkDrafts(spec: Spec): Finding[] {
  return DRAFTS.filter(({ field }) => spec[field] !== undefined).map(({ field, successor }) =>
    draftField.at(Path.spec.child(field), `KWOK never reads this draft field; use ${successor}`),
  );
}
