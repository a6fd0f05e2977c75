// Judges Stages among the others that are deployed with them: for the webhook's worker, `check`, `audit` and `simulate`.
import type { Allowance } from '../core/budget.ts';
import type { Finding } from '../core/finding.ts';
import { stage as stageKind } from '../kinds/stage/index.ts';
import { type JsonObject, recordAt, textAt } from '../kubernetes/json.ts';
import type { SchemaSources } from '../kubernetes/resolve.ts';
import type { KindReference } from '../kubernetes/schema/resource.ts';
import { targetOf } from '../kwok/target.ts';
import { findingFor } from '../simulator/compare/conflict.ts';
import { compare } from '../simulator/compare/index.ts';
import { overlay } from '../simulator/overlay.ts';
import { kindOfObject } from '../simulator/simulation.ts';
import { type Stage, stageOf } from '../simulator/stage.ts';
import type { Policy } from './policy.ts';
import { read } from './read.ts';

interface CompareOptions {
  readonly policy: Policy;
  readonly sources: SchemaSources;
  /** For the Stages of each kind. */
  readonly allowance: Allowance;
  /** Stored objects to play on, besides the samples. */
  readonly objects?: readonly JsonObject[] | undefined;
  /** The judged Stages are laid over these by name. Nothing is said of what only these do to each other. */
  readonly deployed?: readonly JsonObject[] | undefined;
}

export interface Compared {
  /** Each is at most a warning, and is about one of the judged Stages. */
  readonly findings: { readonly object: JsonObject; readonly finding: Finding }[];
  /** For each kind whose Stages could not all be played, the reason. */
  readonly unfinished: string[];
}

export function compareStages(judged: readonly JsonObject[], options: CompareOptions): Compared {
  const { policy, sources, allowance, deployed = [] } = options;
  const { kwokVersion } = policy;
  const named = [...deployed, ...judged].map((object) => ({
    object,
    name: textAt(object, 'metadata', 'name'),
  }));
  const sets = new Map<string, JsonObject[]>(judged.map((object) => [kindOf(object), []]));
  for (const { object } of overlay(named)) sets.get(kindOf(object))?.push(object);

  const compared: Compared = { findings: [], unfinished: [] };
  const judgedObjects = new Set(judged);
  for (const [kind, set] of sets) {
    const objects = new Map(
      set.map((object) => [stageOf(read(stageKind, object).value, kwokVersion), object]),
    );
    const isJudged = (stage: Stage): boolean => judgedObjects.has(objects.get(stage) ?? {});
    const given = options.objects?.filter((object) => keyOf(kindOfObject(object)) === kind);
    const { conflicts, unfinished } = compare(
      [...objects.keys()],
      { sources, kwokVersion, objects: given, isJudged },
      allowance,
    );
    if (unfinished && set.length > 1) compared.unfinished.push(unfinished);
    for (const conflict of conflicts) {
      const reader = [conflict.stage, ...conflict.others].find(isJudged);
      const object = reader && objects.get(reader);
      if (object) compared.findings.push({ object, finding: findingFor(reader, conflict) });
    }
  }
  return compared;
}

/** It reads only the `resourceRef`, since a cluster may hold very many Stages of other kinds. */
function kindOf(stage: JsonObject): string {
  const { apiGroup, kind } = recordAt(stage, 'spec', 'resourceRef');
  return keyOf(targetOf({ ...(typeof apiGroup === 'string' && { apiGroup }), kind: textAt(kind) }));
}

function keyOf({ group, version, kind }: KindReference): string {
  return `${group}/${version} ${kind.toLowerCase()}`;
}
