import type { Finding } from '../../core/finding.ts';
import { malformed, qualifiedName } from '../../core/names.ts';
import type { Path } from '../../core/path.ts';
import { defineRule } from '../../core/rule.ts';
import type { Finalizers } from '../../kwok/stage.ts';
import type { Target } from '../../kwok/target.ts';
import { quote } from '../../core/text/printable.ts';
import { stage } from './example.ts';

const badFinalizer = defineRule({
  id: 'stage/finalizer',
  severity: 'deny',
  summary: 'A finalizer to add is empty or malformed.',
  explanation: 'The API server refuses the patch. On Pods and Nodes, a finalizer also needs a domain.',
  bad: stage({ steps: [{ finalizers: { add: [{ value: 'cleanup' }] } }] }),
  good: stage({ steps: [{ finalizers: { add: [{ value: 'example.com/cleanup' }] } }] }),
});

const STANDARD = ['kubernetes', 'orphan', 'foregroundDeletion'];

export function* checkFinalizers({ add = [] }: Finalizers, target: Target, path: Path): Iterable<Finding> {
  for (const [index, { value = '' }] of add.entries()) {
    const message = whyInvalid(value, target);
    if (message) yield badFinalizer.at(path.child('add').index(index).child('value'), message);
  }
}

function whyInvalid(name: string, { typed }: Target): string | undefined {
  if (name === '') return 'is required; name a finalizer, such as example.com/cleanup';
  if (!qualifiedName.accepts(name)) return malformed(name, 'finalizer', qualifiedName);
  if (!typed || name.includes('/') || STANDARD.includes(name)) return undefined;
  return `a ${typed} cannot carry ${quote(name)}, which has no domain; write it like example.com/${name}`;
}
