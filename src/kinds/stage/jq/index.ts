import { advised, write } from '../../../core/advice.ts';
import { asPossible, type Finding } from '../../../core/finding.ts';
import { replace } from '../../../core/fix.ts';
import { qualifiedName } from '../../../core/names.ts';
import { spanOf } from '../../../core/span.ts';
import { printable } from '../../../core/wording.ts';
import type { JqCode } from '../../../kwok/code.ts';
import { isAtLeast, JQ_FUNCTION_ADDED_IN, type KwokVersion, LATEST_KWOK } from '../../../kwok/releases.ts';
import { compile } from '../../../languages/jq/checker.ts';
import { type Call, type Query, walk } from '../../../languages/jq/tree.ts';
import { chargeForProblem, type Problem } from '../../../languages/problem.ts';
import { CodeFindings } from '../code-findings.ts';
import type { StageContext } from '../context.ts';
import { impossibleValue } from '../impossible-values.ts';
import { lacking, notInRelease } from '../releases.ts';
import { Terms } from '../terms.ts';
import { isDuration } from '../timing.ts';
import { rootOf, TOP_LEVEL_FIELDS } from '../typed-path.ts';
import { keyAsPath } from './key-as-path.ts';
import { PathChecker } from './path-checker.ts';
import { checkRequirement } from './requirement.ts';
import { checkDelay, checkWeight, type Result } from './result.ts';
import { doesNotCompile, keyIsSubtraction } from './rules.ts';
import { firstPartOf, lastPartOf } from './syntax.ts';

/** Whether KWOK can compile a jq program, and then whether it can mean what it seems to. */
export function checkJq(
  code: JqCode,
  { input, settings, target }: StageContext,
  terms = new Terms(),
): Iterable<Finding> {
  const compiled = compile(code.text);
  const label = explainLabel(code);
  if (!compiled.ok) return reportProblems(code, label ? [label] : compiled.problems);
  if (label && code.text === 'type') return [impossibleValue.within(code, label)];
  const query = compiled.tree.body;
  const tooNew = checkFunctions(code, query, settings.kwokVersion);
  if (tooNew.length > 0) return tooNew;

  const findings = new CodeFindings(code);
  const checker = new PathChecker(findings);
  const path = code.requirement
    ? checker.followCondition(query, rootOf(input))
    : checker.follow(query, rootOf(input));
  const source = checker.stringified.get(lastPartOf(query)) ?? path;
  if (findings.all.length === 0) return checkResult({ code, query, path, source, target }, terms);
  return findings.all.map((finding) =>
    finding.rule === keyIsSubtraction && !neverMatches(code, query, finding) ? asPossible(finding) : finding,
  );
}

function checkResult(result: Result, terms: Terms): Finding[] {
  const { use, requirement } = result.code;
  if (requirement) return checkRequirement(result, requirement, terms);
  return use === 'delay' ? checkDelay(result) : checkWeight(result);
}

/** Set for a key that is written as in a label selector. A path that only lacks its first dot is not. */
function explainLabel({ requirement, text }: JqCode): Problem | undefined {
  if (!requirement || !qualifiedName.accepts(text) || /^(?:metadata|spec|status)\b/.test(text))
    return undefined;
  const fix = `for a label, write .metadata.labels["${printable(text, 96)}"]`;
  return {
    span: spanOf(text),
    message: `this key is a jq program, in which a path starts with a dot; ${fix}`,
  };
}

function* reportProblems(code: JqCode, problems: readonly Problem[]): Iterable<Finding> {
  if (code.use === 'delay' && isDuration(code.text.trim())) {
    const advice = `write '"${printable(code.text.trim())}"' with both quotes, or set the milliseconds instead`;
    yield doesNotCompile.within(code, {
      span: spanOf(code.text),
      message: `this field holds jq, not a duration; ${advice}`,
      fix: replace(spanOf(code.text), `"${code.text.trim()}"`),
    });
    return;
  }
  let explainedUpTo = 0;
  for (const problem of problems) {
    const { start } = problem.span;
    // A key such as example.com/part-of reads as several unknown functions, but is one mistake.
    if (start < explainedUpTo) continue;
    const key = keyAsPath(code.text, start);
    explainedUpTo = key?.span.end ?? 0;
    yield doesNotCompile.within(code, key ?? missingDot(code.text, problem) ?? problem);
  }
}

/** jq takes the first name of a path with no dot for a function. */
function missingDot(text: string, { span, subject }: Problem): Problem | undefined {
  const name = text.slice(span.start, span.end);
  if (!TOP_LEVEL_FIELDS.includes(name) || text[span.end] === '(') return undefined;
  return { span, subject, ...advised(`unknown function "${name}"`, write(`.${name}`, span)) };
}

/** Whether the failure that a finding foretells is sure to happen, and to keep the Stage from matching. */
function neverMatches({ requirement }: JqCode, query: Query, { span }: Finding): boolean {
  const first = firstPartOf(query);
  const isFirst = first.type === 'path' && !first.base && first.steps.at(-1)?.start === span?.start;
  return isFirst && (requirement?.operator === 'In' || requirement?.operator === 'Exists');
}

function checkFunctions(code: JqCode, query: Query, version: KwokVersion): Finding[] {
  if (version === LATEST_KWOK) return [];
  const calls: Call[] = [];
  const defined = new Set<string>();
  walk(query, (node) => {
    if (node.type === 'call') calls.push(node);
    if (node.type === 'definition')
      for (const name of [node.name, ...node.parameters]) defined.add(name.replace('$', ''));
  });
  return calls.flatMap((call) => {
    const { name, args } = call;
    const added = JQ_FUNCTION_ADDED_IN.get(`${name}/${args.length}`);
    if (!added || isAtLeast(version, added) || defined.has(name)) return [];
    chargeForProblem();
    const message = `${lacking(`jq's ${name}/${args.length}`, added, version)}, so this does not compile; do without it, or upgrade KWOK`;
    return notInRelease.within(code, { span: spanOf(name, call.start), message });
  });
}
