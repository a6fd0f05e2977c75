// A run for scripts. They rely on its fields, so one may be added but never changed.
import { recordAt } from '../../../kubernetes/json.ts';
import type { State } from '../../../simulator/lifecycle.ts';
import type { Played } from './played.ts';

export function* runsAsJson({
  object,
  runs,
  sample,
  live,
}: Pick<Played, 'object' | 'runs' | 'sample' | 'live'>): Iterable<object> {
  const { namespace, name, uid } = recordAt(object, 'metadata');
  for (const run of runs) {
    const { chance, last, unmet } = run;
    let at = 0;
    const plays = run.steps().flatMap(({ from, transition: { play, wait } }) => {
      at += wait;
      if (!play) return [];
      const { stage, weight, delay, actions, failure } = play;
      return {
        stage: stage.name,
        at,
        weight,
        delay: { min: delay.min, max: delay.max },
        actions,
        error: failure?.message,
        unmatched: unmatched(from),
      };
    });
    yield {
      object: { kind: object.kind, namespace, name, uid },
      sample: sample?.description,
      unmanaged: live?.unmanaged && `it ${live.unmanaged}`,
      chance,
      plays,
      end: last.end,
      cause: last.cause,
      unmatched: unmatched(last),
      unmet: unmet.length > 0 ? unmet : undefined,
      final: last.object,
    };
  }
}

function unmatched({ mismatches }: State): object[] | undefined {
  return mismatches?.map(({ stage, why }) => ({ stage: stage.name, why: why() }));
}
