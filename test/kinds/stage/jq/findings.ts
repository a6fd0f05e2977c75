import { describe } from '../../../../src/findings/finding.ts';
import { Path } from '../../../../src/findings/path.ts';
import { checkJq } from '../../../../src/kinds/stage/jq/index.ts';
import type { JqCode } from '../../../../src/kwok/code.ts';
import { targetOf } from '../../../../src/kwok/target.ts';

export function selector(text: string, operator = 'In'): JqCode {
  return { language: 'jq', use: 'selector', path: Path.root.child('key'), text, operator };
}

/** What a user is told about a selector's key. */
export function findingsOf(text: string, operator = 'In', kind = 'Pod') {
  return [...checkJq(selector(text, operator), targetOf({ kind }))].map(describe);
}
