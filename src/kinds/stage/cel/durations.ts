import type { Finding } from '../../../findings/finding.ts';
import { type Call, type Expression, nodesOf } from '../../../languages/cel/tree.ts';
import { MAX_PROBLEMS, type Problem } from '../../../languages/problem.ts';
import { quote } from '../../../text/printable.ts';
import type { Program } from './program.ts';
import { malformedDuration } from './rules.ts';

/** What Go's time.ParseDuration reads. It has two spellings of micro: the sign and the Greek letter. */
const DURATION = /^[-+]?(?:0|(?:(?:\d+(?:\.\d*)?|\.\d+)(?:[nuµμm]?s|m|h))+)$/;

export function checkDurations({ code, tree }: Program): Finding[] {
  return nodesOf(tree)
    .filter((node): node is Call => node.type === 'call' && node.name.text === 'duration')
    .flatMap(({ args }) => args)
    .flatMap((argument) => durationProblem(argument) ?? [])
    .slice(0, MAX_PROBLEMS)
    .map((problem) => malformedDuration.within(code, problem));
}

/** Set when the node is literal text that is no duration. */
export function durationProblem(node: Expression): Problem | undefined {
  if (node.type !== 'literal' || node.scalar !== 'string' || DURATION.test(node.value)) return undefined;
  const fix = 'give each number one of the units h, m, s, ms, us or ns, as in "1h30m"';
  return { offset: node.start, message: `${quote(node.value)} is no duration; ${fix}` };
}
