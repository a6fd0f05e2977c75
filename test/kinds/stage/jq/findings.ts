import { describe } from '../../../../src/core/finding.ts';
import { Path } from '../../../../src/core/path.ts';
import { checkJq } from '../../../../src/kinds/stage/jq/index.ts';
import type { JqCode } from '../../../../src/kwok/code.ts';
import { contextFor } from '../context.ts';

export function selector(text: string, operator = 'In'): JqCode {
  const requirement = { operator, values: operator.endsWith('In') ? [''] : [], path: Path.root };
  return { language: 'jq', use: 'selector', path: Path.root.child('key'), text, requirement };
}

/** What a user is told about a selector's key. */
export function findingsOf(text: string, operator = 'In', kind = 'Pod') {
  // The empty value is there only because In needs one.
  return [...checkJq(selector(text, operator), contextFor(kind))]
    .filter(({ message }) => !message.includes('when it is empty'))
    .map(describe);
}
