// A mistake that lies between Stages. It can be told to the author of any of them.
import type { Finding, Rule } from '../../core/finding.ts';
import { Path } from '../../core/path.ts';
import { printable } from '../../core/wording.ts';
import type { Stage } from '../stage.ts';

/** What a message calls a Stage: its name, or "this Stage". */
export type Naming = (stage: Stage) => string;

export interface Conflict {
  readonly rule: Rule;
  /** The Stage to change. */
  readonly stage: Stage;
  readonly path: Path;
  readonly others: readonly Stage[];
  /** The run in brief. It quotes no template, since the reader may have no right to read the other Stages. */
  readonly problem: (name: Naming) => string;
  /** What to do in `stage`. */
  readonly advice: string;
}

export const WEIGHT = Path.spec.child('weight');

/** The conflict as a finding about `reader`, which is one of its Stages. */
export function findingFor(reader: Stage, { rule, stage, path, others, problem, advice }: Conflict): Finding {
  const name: Naming = (one) => (one === reader ? 'this Stage' : printable(one.name));
  const where = reader === stage ? '' : `in ${name(stage)}, `;
  return rule.at(reader === stage ? path : Path.spec, () => `${problem(name)}; ${where}${advice}`, {
    certainty: 'possible',
    subject: [stage, ...others].map((one) => one.name),
  });
}
