import { shortCircuits } from '../../../languages/template/calls.ts';
import type { Node } from '../../../languages/template/tree.ts';

type OptionalMap = 'labels' | 'annotations';

/**
 * Follows a walk, and finds `index` on labels or annotations that nothing has tested.
 * Any mention of the map in a condition, or earlier in an `and` or `or`, counts as a test: a doubt keeps it quiet.
 */
export class Guards {
  /** For each map, the blocks and the calls of `and` and `or` that have tested it. */
  private readonly tested = { labels: new Set<Node>(), annotations: new Set<Node>() };

  /** The map that `node` is, if `index` gets it untested. */
  visit(node: Node, parents: readonly Node[]): OptionalMap | undefined {
    const map = mapMentionedBy(node);
    if (map === undefined) return undefined;
    const tested = this.tested[map];
    const unguarded = isIndexed(node, parents.at(-1)) && !parents.some((parent) => tested.has(parent));
    parents.forEach((parent, index) => {
      if (shortCircuits(parent)) tested.add(parent);
      const control = parents[index - 1];
      if (control && parent.type === 'branch' && parent.pipeline === parents[index + 1]) tested.add(control);
    });
    return unguarded ? map : undefined;
  }
}

function mapMentionedBy(node: Node): OptionalMap | undefined {
  let name: string | undefined;
  if (node.type === 'field' || node.type === 'variable') {
    if (node.fields[0] === 'metadata') name = node.fields[1];
  } else if (node.type === 'string') {
    // As in `hasKey .metadata "labels"`.
    name = node.value;
  }
  return name === 'labels' || name === 'annotations' ? name : undefined;
}

function isIndexed(node: Node, parent: Node | undefined): boolean {
  if ((node.type !== 'field' && node.type !== 'variable') || node.fields.length !== 2) return false;
  if (parent?.type !== 'command' || parent.args[0] !== node) return false;
  return parent.head.type === 'function' && parent.head.name === 'index';
}
