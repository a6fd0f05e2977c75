import { Path } from '../../findings/path.ts';
import { type Action, isSend, pathOf } from './actions.ts';
import type { Code, OptionalMap } from './code.ts';
import type { MatchExpression, Spec, ValueFrom } from './schema.ts';
import { mapsTestedBy } from './template/guards.ts';
import { isLoneCel } from './timing.ts';

export interface FoundCode {
  readonly code: Code;
  /** KWOK never compiles it. */
  readonly ignored: boolean;
}

const EXPRESSIONS = Path.spec.child('selector').child('matchExpressions');
const DELAY = Path.spec.child('delay');

/** Every template, jq program and CEL expression in a Stage. */
export function* findCode({ selector, weightFrom, delay }: Spec, actions: Action[]): Iterable<FoundCode> {
  const tested = new Set<OptionalMap>();
  for (const [index, expression] of selector?.matchExpressions?.entries() ?? []) {
    for (const code of inMatch(expression, EXPRESSIONS.index(index))) {
      for (const map of mapsTestedBy(code)) tested.add(map);
      yield { code, ignored: false };
    }
  }
  if (weightFrom) yield* inValueFrom(weightFrom, 'weight', Path.spec.child('weightFrom'), false);
  if (delay?.durationFrom)
    yield* inValueFrom(delay.durationFrom, 'delay', DELAY.child('durationFrom'), false);
  const jitter = delay?.jitterDurationFrom;
  if (jitter) yield* inValueFrom(jitter, 'delay', DELAY.child('jitterDurationFrom'), isLoneCel(jitter));

  for (const action of actions.filter(isSend)) {
    const { template: text = '', type = '', root = '', subresource = '' } = action.body;
    if (text.trim() === '') continue;
    const path = pathOf(action, 'template');
    const code: Code = {
      language: 'template',
      text,
      path,
      action: action.does,
      type,
      root,
      subresource,
      tested,
    };
    yield { code, ignored: action.ignoredFor !== undefined };
  }
}

function inMatch({ cel, jq, key, operator }: MatchExpression, path: Path): Code[] {
  const use = 'selector';
  const found: Code[] = [];
  if (cel)
    found.push({
      language: 'cel',
      use,
      text: cel.expression ?? '',
      path: path.child('cel').child('expression'),
    });
  if (jq)
    found.push({
      language: 'jq',
      use,
      text: jq.key ?? '',
      path: path.child('jq').child('key'),
      operator: jq.operator,
    });
  else if (key) found.push({ language: 'jq', use, text: key, path: path.child('key'), operator });
  return found;
}

function* inValueFrom(
  from: ValueFrom,
  use: 'weight' | 'delay',
  path: Path,
  ignored: boolean,
): Iterable<FoundCode> {
  for (const language of ['cel', 'jq'] as const) {
    const member = from[language];
    if (!member) continue;
    yield {
      code: { language, use, text: member.expression ?? '', path: path.child(language).child('expression') },
      ignored,
    };
  }
  if (from.expressionFrom && !from.jq) {
    yield {
      code: { language: 'jq', use, text: from.expressionFrom, path: path.child('expressionFrom') },
      ignored,
    };
  }
}
