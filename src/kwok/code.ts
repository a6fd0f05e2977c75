// Where a Stage's templates, jq and CEL are, and what KWOK does with each.
import type { Source } from '../core/finding.ts';
import type { Path } from '../core/path.ts';
import { type Action, isPatchAction, pathOf } from './actions.ts';
import { DELAY, EXPRESSIONS, type MatchExpression, type Spec, type ValueFrom, WEIGHT_FROM } from './stage.ts';

/** A jq program in a Stage, and what KWOK does with its result. */
export interface JqCode extends Source {
  readonly language: 'jq';
  readonly use: 'selector' | 'weight' | 'delay';
  /** Set in a selector. */
  readonly requirement?: Requirement;
}

/** What a match expression asks of a jq program's results, as written: the operator may be empty or unknown. */
export interface Requirement {
  readonly operator: string;
  readonly values: readonly string[];
  /** Of the parent of both. */
  readonly path: Path;
}

export interface CelCode extends Source {
  readonly language: 'cel';
  readonly use: 'selector' | 'weight' | 'delay';
}

/** A template whose output KWOK reads as YAML and sends to the API server. */
export interface TemplateCode extends Source {
  readonly language: 'template';
  /** A `statusTemplate` is a patch with the root `status`. */
  readonly action: 'patch' | 'apply';
  /** As written, so it may be unknown; empty when absent, as are `root` and `subresource`. */
  readonly type: string;
  readonly root: string;
  readonly subresource: string;
}

export type Code = JqCode | CelCode | TemplateCode;

interface FoundCode {
  readonly code: Code;
  /** KWOK never compiles it. */
  readonly ignored: boolean;
}

/** Every template, jq program and CEL expression in a Stage. */
export function* findCode({ selector, weightFrom, delay }: Spec, actions: Action[]): Iterable<FoundCode> {
  for (const [index, expression] of selector?.matchExpressions?.entries() ?? []) {
    for (const code of inMatch(expression, EXPRESSIONS.index(index))) yield { code, ignored: false };
  }
  const jitter = delay?.jitterDurationFrom ?? {};
  for (const code of inValueFrom(weightFrom ?? {}, 'weight', WEIGHT_FROM)) yield { code, ignored: false };
  for (const code of inValueFrom(delay?.durationFrom ?? {}, 'delay', DELAY.child('durationFrom')))
    yield { code, ignored: false };
  for (const code of inValueFrom(jitter, 'delay', DELAY.child('jitterDurationFrom')))
    yield { code, ignored: isLoneCel(jitter) };

  for (const action of actions.filter(isPatchAction)) {
    const { template: text = '', type = '', root = '', subresource = '' } = action.body;
    if (text.trim() === '') continue;
    const path = pathOf(action, 'template');
    const code: Code = { language: 'template', text, path, action: action.type, type, root, subresource };
    yield { code, ignored: action.ignoredFor !== undefined };
  }
}

export type JqTest = Required<NonNullable<MatchExpression['jq']>>;

/** What a match expression has under `jq`, or else in the older fields beside it. What it lacks is empty. */
export function jqTestOf(expression: MatchExpression): JqTest {
  const { key = '', operator = '', values = [] } = expression.jq ?? expression;
  return { key, operator, values };
}

function* inMatch(expression: MatchExpression, path: Path): Iterable<Code> {
  const { cel, jq, key } = expression;
  const use = 'selector';
  if (cel)
    yield { language: 'cel', use, text: cel.expression ?? '', path: path.child('cel').child('expression') };
  if (!jq && !key) return;
  const { key: text, operator, values } = jqTestOf(expression);
  const requirement = { operator, values, path: jq ? path.child('jq') : path };
  yield { language: 'jq', use, text, path: requirement.path.child('key'), requirement };
}

function* inValueFrom(from: ValueFrom, use: 'weight' | 'delay', path: Path): Iterable<Code> {
  for (const language of ['cel', 'jq'] as const) {
    const member = from[language];
    if (!member) continue;
    yield { language, use, text: member.expression ?? '', path: path.child(language).child('expression') };
  }
  if (from.expressionFrom && !from.jq)
    yield { language: 'jq', use, text: from.expressionFrom, path: path.child('expressionFrom') };
}

/** KWOK looks at `jitterDurationFrom` only when it has a jq expression. */
export function isLoneCel({ cel, jq, expressionFrom }: ValueFrom): boolean {
  return Boolean(cel) && !jq && !expressionFrom;
}
