// Samples for two Stages that write the same field, and have not matched on one sample.
import { remembered } from '../../core/remembered.ts';
import { fit, type Sample } from '../samples/sample.ts';
import type { Stage } from '../stage.ts';
import { changedFields, type Graph } from './graph.ts';

/** Their number grows with the square of the Stages'. */
const MAX_PAIRS = 30;

/** What is known of a Stage that has played. */
interface StageHistory {
  /** The first on which it played. */
  readonly sample: Sample;
  readonly writes: Set<string>;
  /** The Stages that matched on a sample on which it played. */
  readonly met: Set<Stage>;
}

/** Each fits both Stages of a pair, of which one at least is judged. */
export function pairSamples(graphs: readonly Graph[], isJudged: (stage: Stage) => boolean): Sample[] {
  const samples = new Map<string, Sample>();
  const histories = [...historiesIn(graphs)];
  for (const [index, [stage, { sample, writes, met }]] of histories.entries()) {
    for (const [other, history] of histories.slice(index + 1)) {
      if (samples.size >= MAX_PAIRS || met.has(other) || history.met.has(stage)) continue;
      if (!isJudged(stage) && !isJudged(other)) continue;
      const both = [...writes].some((field) => history.writes.has(field)) && fit(sample, [stage, other]);
      if (both && both.object !== sample.object) samples.set(both.description, both);
    }
  }
  return [...samples.values()];
}

function historiesIn(graphs: readonly Graph[]): Map<Stage, StageHistory> {
  const histories = new Map<Stage, StageHistory>();
  for (const { sample, lifecycle, edges } of graphs.filter(({ hasAssumedStatus }) => !hasAssumedStatus)) {
    const matched = new Set(
      lifecycle.states.flatMap(({ matched = [] }) => matched.map(({ stage }) => stage)),
    );
    for (const edge of edges) {
      const history = remembered(histories, edge.stage, () => ({
        sample,
        writes: new Set<string>(),
        met: new Set<Stage>(),
      }));
      for (const field of changedFields(edge)) history.writes.add(field);
      for (const stage of matched) history.met.add(stage);
    }
  }
  return histories;
}
