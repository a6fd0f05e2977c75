// The one place where a rule's severity is applied: for the webhook, `check`, `audit` and `simulate`.
import type { Finding } from '../core/finding.ts';
import type { Path } from '../core/path.ts';
import { type Exemption, exempts, isAuthorization, type Level, type Policy } from './policy.ts';
import { metadataText, type Write } from './write.ts';

/** Holds the comma-separated ids of the rules whose warnings are turned off for an object. */
export const IGNORE_ANNOTATION = 'stagedoor.internal/ignore';

/** More than anyone reads; the rest are only counted, so that memory does not grow with the findings. */
const MAX_KEPT = 1000;
/** One template or expression must leave room for the findings in other fields. */
const MAX_KEPT_PER_TEXT = 20;

export class Tally {
  /** The first findings, in the order in which the rules gave them. */
  readonly kept: Finding[] = [];
  total = 0;
  private readonly keptByText = new Map<Path, number>();

  add(finding: Finding): void {
    this.total++;
    const inText = this.keptByText.get(finding.path) ?? 0;
    if (this.kept.length >= MAX_KEPT || inText >= MAX_KEPT_PER_TEXT) return;
    this.kept.push(finding);
    if (finding.span) this.keptByText.set(finding.path, inText + 1);
  }
}

export class Verdict {
  /** The write is admitted if there are none. */
  readonly refusals = new Tally();
  /** Refusals that `--warn-only` turned into warnings. */
  readonly waived = new Tally();
  readonly warnings = new Tally();
  private readonly exemptions: Exemption[] = [];
  private readonly ignored = new Set<string>();

  /** With a write, the exemptions that choose its object apply too, and so does its annotation. */
  constructor(
    private readonly policy: Policy,
    write?: Write,
  ) {
    if (!write) return;
    const { kind, object } = write;
    const namespace = kind.namespaced ? (write.namespace ?? metadataText(object, 'namespace')) : undefined;
    const reference = { kind: kind.kind, namespace, name: storedName(object) };
    this.exemptions = policy.exemptions.filter((exemption) => exempts(exemption, reference));
    const ids = metadataText(object, 'annotations', IGNORE_ANNOTATION)?.split(',') ?? [];
    for (const id of ids) this.ignored.add(id.trim());
  }

  /** A finding's level for this object, before ratcheting and `--warn-only`. */
  levelOf({ rule, certainty }: Finding): Level {
    let level = this.policy.rules.get(rule.id) ?? rule.severity;
    if (isAuthorization(rule.id)) return level;
    for (const { rules } of this.exemptions) if (level !== 'off') level = rules[rule.id] ?? level;
    if (level === 'deny' && certainty === 'possible') level = 'warn';
    return level === 'warn' && this.ignored.has(rule.id) ? 'off' : level;
  }

  /** Files a finding by its level, which it returns. A refusal that `isStored` is ratcheted down to a warning. */
  add(finding: Finding, isStored?: (finding: Finding) => boolean): Level {
    const level = this.levelOf(finding);
    if (level === 'warn') this.warnings.add(finding);
    if (level !== 'deny') return level;
    if (isStored?.(finding)) this.warnings.add(finding.withNote('admitted, as it was stored already'));
    else if (this.policy.warnOnly) this.waived.add(finding.withNote('refused without --warn-only'));
    else this.refusals.add(finding);
    return level;
  }

  addAll(findings: Iterable<Finding>): void {
    for (const finding of findings) this.add(finding);
  }
}

/** The API server cuts a `generateName` to 58 characters and adds five that no exemption can foresee. */
function storedName(object: object): string | undefined {
  return metadataText(object, 'name') ?? metadataText(object, 'generateName')?.slice(0, 58).concat('?????');
}
