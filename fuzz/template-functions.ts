// Prints the names of the template functions of each kind as JSON, for template-oracle.go.

import { targetOf } from '../src/kwok/target.ts';
import { firstRelease, TEMPLATE_FUNCTIONS } from '../src/kwok/template-functions.ts';

function namesFor(kind: string): string[] {
  return [...TEMPLATE_FUNCTIONS.keys()].filter((name) => firstRelease(name, targetOf({ kind })));
}

console.log(JSON.stringify({ Pod: namesFor('Pod'), Node: namesFor('Node'), other: namesFor('other') }));
