// A Stage that fails because of an earlier one. Any other failure is the checker's to find, or is the sample's fault.
import { Path } from '../../core/path.ts';
import { printable, series } from '../../core/wording.ts';
import { type JsonObject, recordAt } from '../../kubernetes/json.ts';
import { valuesAt } from '../requirements/condition.ts';
import { requirementsOf } from '../requirements/index.ts';
import { failed } from '../rules.ts';
import { readsAt } from '../samples/reads.ts';
import type { Stage } from '../stage.ts';
import type { Conflict } from './conflict.ts';
import { changedFields, type Edge, type Graph, satisfies } from './graph.ts';
import { awaitedBy } from './selectors.ts';

/** Whether a play of the Stage would succeed on the object, whatever its selector says. */
export type Succeeds = (stage: Stage, object: JsonObject) => boolean;

/** How many of the plays before a failure are tried as its cause. */
const MAX_SUSPECTS = 5;

export function* failures(graph: Graph, succeeds: Succeeds): Iterable<Conflict> {
  if (graph.hasAssumedStatus) return;
  const failing = new Map(
    graph.edges.toReversed().flatMap((edge) => (edge.play.failure ? [[edge.stage, edge]] : [])),
  );
  for (const edge of failing.values()) {
    const history = graph.historyOf(edge.from);
    const conflict =
      replayed(edge, history) ?? leftOut(graph, edge, history) ?? left(edge, history, succeeds);
    if (!conflict || isCrashLoop(edge, history, succeeds)) continue;
    const { cause, problem, advice } = conflict;
    const where = graph.describe(cause.before);
    yield {
      rule: failed,
      stage: cause.stage,
      path: cause.stage.actions.findLast(({ type }) => type !== 'event')?.path ?? Path.spec,
      others: [edge.stage],
      problem: (name) => `${where}, ${problem(name(cause.stage), name(edge.stage))}`,
      advice,
    };
  }
}

/** The Stage waits for what earlier ones wrote, and only the sample's `restartPolicy` keeps it from restarting a container. */
function isCrashLoop({ stage, before }: Edge, history: readonly Edge[], succeeds: Succeeds): boolean {
  const spec = recordAt(before, 'spec');
  if (spec.restartPolicy === undefined) return false;
  const waits =
    requirementsOf(stage).others.length > 0 ||
    awaitedBy(stage).some((one) => history.some((edge) => satisfies(edge, one)));
  return waits && succeeds(stage, { ...before, spec: { ...spec, restartPolicy: 'Always' } });
}

interface Explanation {
  readonly cause: Edge;
  readonly problem: (earlier: string, failing: string) => string;
  readonly advice: string;
}

function replayed({ stage }: Edge, history: readonly Edge[]): Explanation | undefined {
  const [cause] = history;
  const hasSucceeded = history.some((edge) => edge.stage === stage && !edge.play.failure);
  if (!cause || cause.stage === stage || !hasSucceeded) return undefined;
  return {
    cause,
    problem: (earlier, failing) =>
      `${failing} plays a second time after ${earlier}, and fails on what it wrote before`,
    advice: `leave the object so that ${printable(stage.name)} does not match it again`,
  };
}

/** A Node is created with most of its status, so what that lacks may be missing only from the sample. */
function leftOut(
  graph: Graph,
  { stage, play, before }: Edge,
  history: readonly Edge[],
): Explanation | undefined {
  const { failure } = play;
  const cause = history.find((edge) => edge.stage !== stage && edge.before.status !== edge.after.status);
  if (!failure?.position || !cause || graph.sample.storage.resource.kind === 'Node') return undefined;
  const line = String(failure.path.valueIn(stage)).split('\n')[failure.position.line - 1] ?? '';
  const missing = readsAt(stage, failure.path)
    .map(({ path }) => path.slice(0, 2))
    .find(([top, key]) => {
      if (top !== 'status' || typeof key !== 'string') return false;
      return line.includes(key) && valuesAt(before, [top, key]).length === 0;
    });
  if (!missing) return undefined;
  const field = printable(missing.filter((step) => typeof step === 'string').join('.'));
  return {
    cause,
    problem: (earlier, failing) =>
      `${failing} fails after ${earlier}, since it reads ${field}, which is not there`,
    advice: `write ${field}, or have ${printable(stage.name)} do without it`,
  };
}

/** A template may succeed on an earlier state only because it has nothing to print there, so that proves little alone. */
function left({ stage, play }: Edge, history: readonly Edge[], succeeds: Succeeds): Explanation | undefined {
  const wasRendered = play.actions.length >= stage.actions.length;
  const suspects = history
    .slice(0, MAX_SUSPECTS)
    .filter(({ from }) => wasRendered || from.matched?.some((candidate) => candidate.stage === stage));
  // Each try is one more play, and a Stage's own plays are never the cause.
  const cause = suspects
    .slice(0, suspects.findLastIndex((edge) => edge.stage !== stage) + 1)
    .find(({ before }) => succeeds(stage, before));
  if (!cause || cause.stage === stage) return undefined;
  const fields = printable(series(changedFields(cause).slice(0, 3), 'and'), 100);
  return {
    cause,
    problem: (earlier, failing) => `${failing} fails on what ${earlier} left in ${fields}`,
    advice: `leave that to ${printable(stage.name)}, or do all its work here so that it no longer matches`,
  };
}
