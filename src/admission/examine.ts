import type { Finding } from '../findings/finding.ts';
import type { Path } from '../findings/path.ts';
import type { ClusterFacts } from '../kubernetes/facts.ts';
import { isRecord, valueAt } from '../schema/value.ts';
import { isOn, type Policy } from './policy.ts';
import { read, type Reading } from './read.ts';
import type { Write } from './write.ts';

/** One object, read and defaulted. */
export interface Examined<Value> {
  readonly value: Value;
  /** Type faults, then what the rules find. They come once, one at a time, since there may be millions. */
  readonly findings: Iterable<Finding>;
}

/** With `facts`, the rules that need a cluster run too. */
export function examine<Value>(write: Write<Value>, policy: Policy, facts?: ClusterFacts): Examined<Value> {
  const reading = read(write.kind, write.object);
  const { value } = reading;
  // A file or an old object has not been through /mutate, and must be judged as if it had.
  for (const change of [...write.kind.defaults(value, policy)]) {
    if (isOn(change, policy)) put(value, change.path, change.value);
  }
  return { value, findings: findingsIn(reading, write, policy, facts) };
}

// Not a closure in `examine`: V8 gives each new generator function a class of its own, in long-lived memory.
function* findingsIn<Value>(
  reading: Reading<Value>,
  { kind, oldObject, crds }: Write<Value>,
  policy: Policy,
  facts: ClusterFacts | undefined,
): Iterable<Finding> {
  const { value } = reading;
  yield* reading.typeFaults();
  for (const finding of kind.check(value, policy, { facts, crds })) {
    if (facts && kind.cluster.replaces?.(finding, value, facts)) continue;
    if (!reading.isBlanked(finding.path)) yield finding;
  }
  if (!facts) return;
  const old = (): Value | undefined => oldObject && read(kind, oldObject).value;
  for (const finding of kind.cluster.check?.(value, { facts, settings: policy, old }) ?? []) {
    if (!reading.isBlanked(finding.path)) yield finding;
  }
}

export function lookUp(root: unknown, path: Path): unknown {
  return path.segments().reduce(valueAt, root);
}

function put(root: unknown, { parent, segment }: Path, value: unknown): void {
  const holder = parent && lookUp(root, parent);
  if (isRecord(holder)) holder[segment] = value;
}
