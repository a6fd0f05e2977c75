// Renders a Stage's template as KWOK does.
import { printable } from '../../core/wording.ts';
import { CodeCache } from '../../languages/cache.ts';
import { fromMilliseconds } from '../../languages/go/time.ts';
import type { Parsed } from '../../languages/problem.ts';
import { checkNames } from '../../languages/template/checker.ts';
import { execute, type Rendered } from '../../languages/template/evaluate/execute.ts';
import { findFunction, library } from '../../languages/template/evaluate/functions/index.ts';
import { Time } from '../../languages/template/evaluate/time.ts';
import { fromJson } from '../../languages/template/evaluate/value.ts';
import { parseTemplate } from '../../languages/template/parser.ts';
import type { Template } from '../../languages/template/tree.ts';
import { firstRelease, hasFunction, TEMPLATE_FUNCTIONS, TEMPLATE_NAME } from '../template-functions.ts';
import { type RunContext, visibleObject } from './context.ts';
import { kwokFunctions } from './template-functions.ts';

const templates = new CodeCache<Parsed<Template>>();

export function renderTemplate(text: string, context: RunContext): Rendered {
  const parsed = compile(text, context);
  if (!parsed.ok) return { output: '', problem: parsed.problem, sourceSpan: () => parsed.problem.span };
  const families = [
    kwokFunctions(context),
    ...library(new Time(fromMilliseconds(context.now)), context.random),
  ];
  return execute(parsed.tree, () => fromJson(visibleObject(context), ''), {
    text,
    name: TEMPLATE_NAME,
    subject: `this ${printable(context.target.kind)}`,
    signatureOf: (name) => TEMPLATE_FUNCTIONS.get(name),
    implementationOf: (name) => findFunction(families, name),
  });
}

function compile(text: string, context: RunContext): Parsed<Template> {
  const key = `${context.kwokVersion} ${context.target.typed ?? ''} ${text}`;
  return templates.get(key, () => parseAndCheck(text, context));
}

function parseAndCheck(text: string, { target, kwokVersion }: RunContext): Parsed<Template> {
  const parsed = parseTemplate(text);
  if (!parsed.ok) return parsed;
  const [problem] = checkNames(text, parsed.tree, {
    name: TEMPLATE_NAME,
    hasFunction: (name) => hasFunction(name, target, kwokVersion),
    advise(name) {
      const added = firstRelease(name, target);
      return added ? `it came with KWOK ${added}` : `KWOK does not have it for a ${printable(target.kind)}`;
    },
  });
  return problem ? { ok: false, problem } : parsed;
}
