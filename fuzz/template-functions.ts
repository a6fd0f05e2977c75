// Prints the names of the template functions of each kind as JSON, for template-oracle.go.

import { scopeFor } from '../src/kinds/stage/template/scope.ts';
import { targetOf } from '../src/kwok/target.ts';
import { KWOK_FUNCTIONS, LIBRARY_FUNCTIONS } from '../src/kwok/template-functions.ts';

function namesFor(kind: string): string[] {
  const scope = scopeFor(targetOf({ kind }), new Set());
  return [...LIBRARY_FUNCTIONS, ...KWOK_FUNCTIONS.keys()].filter((name) => scope.hasFunction(name));
}

console.log(JSON.stringify({ Pod: namesFor('Pod'), Node: namesFor('Node'), other: namesFor('other') }));
