import type { Node } from './tree.ts';

/** Visits `node` and all below it, parents first and in the order of the text. */
export function walk(node: Node, visit: (node: Node) => void): void {
  visit(node);
  for (const child of childrenOf(node)) walk(child, visit);
}

/** The nodes directly below `node`, in the order of the text. */
export function childrenOf(node: Node): readonly Node[] {
  switch (node.type) {
    case 'identity':
    case 'recurse':
    case 'literal':
    case 'string':
    case 'variable':
    case 'break':
    case 'field':
    case 'iterate':
    case 'optional':
    case 'capture':
      return [];
    case 'program':
      return present([node.metadata, ...node.imports, node.body]);
    case 'import':
      return present([node.metadata]);
    case 'interpolation':
      return node.parts;
    case 'format':
      return present([node.string]);
    case 'call':
      return node.args;
    case 'path':
      return node.base ? [node.base, ...node.steps] : node.steps;
    case 'index':
      return [node.key];
    case 'slice':
      return present([node.from, node.to]);
    case 'array':
      return present([node.items]);
    case 'array pattern':
      return node.items;
    case 'object':
    case 'object pattern':
      return node.entries;
    case 'entry':
    case 'pattern entry':
      return present([node.key, node.value]);
    case 'group':
    case 'label':
    case 'definition':
      return [node.body];
    case 'sign':
      return [node.operand];
    case 'operation':
      return node.operands;
    case 'if':
      return present([...node.branches, node.otherwise]);
    case 'branch':
      return [node.condition, node.result];
    case 'try':
      return present([node.body, node.handler]);
    case 'reduce':
    case 'foreach':
      return present([node.source, node.pattern, node.initial, node.update, node.extract]);
    case 'binding':
      return [node.source, ...node.patterns, node.body];
    case 'definitions':
      return [...node.definitions, node.body];
  }
}

function present(nodes: readonly (Node | undefined)[]): Node[] {
  return nodes.filter((node) => node !== undefined);
}
