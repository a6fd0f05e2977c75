import type { OptionalMap } from '../../../kwok/code.ts';
import { shortCircuits } from '../../../languages/template/calls.ts';
import type { Field, Node, StringLiteral, Variable } from '../../../languages/template/tree.ts';
import type { Parents } from '../../../languages/template/walk.ts';

/**
 * Follows a walk, and finds `index` on labels or annotations that nothing has tested.
 * Any mention of the map in a condition, or earlier in an `and` or `or`, counts as a test: a doubt keeps it quiet.
 */
export class Guards {
  /** For each map, where the outermost block, `and` or `or` that has tested it ends. */
  private readonly testedUntil = { labels: 0, annotations: 0 };

  /** `tested` are the maps that were tested before the template runs. */
  constructor(tested: Iterable<OptionalMap> = []) {
    for (const map of tested) this.testedUntil[map] = Infinity;
  }

  /** The map that `node` is, if `index` gets it untested. */
  path(node: Field | Variable, parents: Parents): OptionalMap | undefined {
    const { fields } = node;
    const map = fields.length > 1 && fields[0] === 'metadata' ? fields[1] : undefined;
    if (!isOptionalMap(map) || node.start < this.testedUntil[map]) return undefined;
    this.testedUntil[map] = reachOfTest(parents);
    return fields.length === 2 && isIndexed(node, parents.at(-1)) ? map : undefined;
  }

  /** A test may also name the map in a string: `hasKey .metadata "labels"`. */
  string({ value, start }: StringLiteral, parents: Parents): void {
    if (isOptionalMap(value) && start >= this.testedUntil[value])
      this.testedUntil[value] = reachOfTest(parents);
  }
}

function isOptionalMap(name: string | undefined): name is OptionalMap {
  return name === 'labels' || name === 'annotations';
}

/** Where the text that depends on a value with these parents ends. */
function reachOfTest(parents: Parents): number {
  // Only the parents within the value's own action matter. They start at its outermost pipeline.
  const top = parents.findIndex(({ type }) => type === 'pipeline');
  const tester = parents[top - 1]?.type === 'branch' ? parents[top - 2] : parents.find(shortCircuits);
  return tester?.end ?? 0;
}

function isIndexed(node: Node, parent: Node | undefined): boolean {
  if (parent?.type !== 'command' || parent.args[0] !== node) return false;
  return parent.head.type === 'function' && parent.head.name === 'index';
}
