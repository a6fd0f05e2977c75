import type { Finding } from '../../../findings/finding.ts';
import { defineRule } from '../../../findings/rule.ts';
import type { JqCode } from '../../../kwok/code.ts';
import { type Operation, type Query, walk } from '../../../languages/jq/tree.ts';
import { MAX_PROBLEMS } from '../../../languages/problem.ts';
import { printable } from '../../../text/printable.ts';
import { stageMatching } from '../example.ts';

const filterAsIndex = defineRule({
  id: 'stage/jq-filter-as-index',
  severity: 'warn',
  summary: 'An assignment or a comparison is used as an index, as if it filtered a list.',
  explanation:
    'In jq, brackets hold a key or a position. With `.[type="Ready"]` the program fails when it runs, and KWOK ' +
    'takes a failure for "no value".',
  bad: stageMatching({ key: '.status.conditions.[type="Ready"]', operator: 'Exists' }),
  good: stageMatching({ key: '.status.conditions.[] | select(.type == "Ready")', operator: 'Exists' }),
});

export function checkIndexes(code: JqCode, query: Query): Finding[] {
  const findings: Finding[] = [];
  walk(query, (node) => {
    if (node.type !== 'index' || !isFilter(node.key) || findings.length >= MAX_PROBLEMS) return;
    const fault = node.key.family === 'assignment' ? 'an assignment' : 'a condition';
    const message = `${fault} is no index, so this fails; write [] | select(${asCondition(code.text, node.key)})`;
    findings.push(filterAsIndex.within(code, { offset: node.key.start, message }));
  });
  return findings;
}

/** Whether the key of an index reads like a filter. */
export function isFilter(key: Query): key is Operation {
  return key.type === 'operation' && ['assignment', 'comparison', 'and', 'or'].includes(key.family);
}

/** `type="Ready"` becomes `.type == "Ready"`. */
function asCondition(text: string, { family, operands, operators }: Operation): string {
  if (family === 'and' || family === 'or') return '...';
  const [left, right] = operands;
  const symbol = family === 'comparison' ? operators[0]?.symbol : undefined;
  const dot = left.type === 'call' && left.args.length === 0 ? '.' : '';
  return printable(
    `${dot}${text.slice(left.start, left.end)} ${symbol ?? '=='} ${text.slice(right.start, right.end)}`,
  );
}
