// A route is one way through a template's branches. This picks the routes to check, and the findings to report.
//
// Conditions are not evaluated, so a route may be impossible: it may enter both `if .a` and `if not .a`.
// A mistake is therefore reported only if it appears with the other conditions all true, and all false. It is
// certain only if it appears on every route.
import { certainIf, type Finding } from '../../../core/finding.ts';
import type { TemplateCode } from '../../../kwok/code.ts';
import { MAX_PROBLEMS } from '../../../languages/problem.ts';
import {
  type Block,
  type Choice,
  PartialRender,
  type Route,
} from '../../../languages/template/types/output.ts';
import type { StageContext } from '../context.ts';
import { checkOutput } from './output.ts';
import { mayRefuse, OutputCheck, type RouteFinding } from './output-check.ts';
import { missingField, notYaml } from './rules.ts';

/** All routes together print no more than this, which keeps the time linear however the template branches. */
const MAX_OUTPUT = { perCharacter: 6, base: 64 * 1024 };

/** The findings on one route, by their rule and their place in the template. */
type RouteFindings = ReadonlyMap<string, RouteFinding>;

export function checkWrites(code: TemplateCode, output: Block, context: StageContext): Finding[] {
  if (output.fails) return [];
  const routes = new Routes(code, output, context);
  let counted = new Map<string, RouteFinding>();
  for (const seen of routes.explore()) {
    const confirmed = [...seen].filter(
      ([key, candidate]) =>
        counted.has(key) ||
        ((counted.size < MAX_PROBLEMS || mayRefuse(candidate)) && routes.confirms(candidate)),
    );
    // Invalid YAML on this route may be the cause of the findings on the others.
    const isBroken = confirmed.some(([, { rule }]) => rule === notYaml);
    counted = new Map(isBroken ? confirmed : [...confirmed, ...counted]);
    if (isBroken) break;
  }
  return [...counted].map(([key, { rule, ...report }]) => {
    const isCertain = rule.severity === 'warn' || (report.certainty === 'certain' && routes.allShow(key));
    return rule.within(code, { ...report, certainty: certainIf(isCertain) });
  });
}

class Routes {
  private readonly known: { readonly taken: readonly Block[]; readonly findings: RouteFindings }[] = [];
  private readonly visited = new Set<Block>();
  /** For an arm, the findings with the other conditions all true, and all false. */
  private readonly extremes = new Map<Block, (RouteFindings | undefined)[]>();
  /** Whether the routes with all conditions true, and all false, have been checked. */
  private hasCheckedExtremes: boolean | undefined;
  private charactersLeft: number;

  constructor(
    readonly code: TemplateCode,
    readonly output: Block,
    readonly context: StageContext,
  ) {
    this.charactersLeft = MAX_OUTPUT.perCharacter * code.text.length + MAX_OUTPUT.base;
  }

  /** Checks routes until every arm that prints has been taken. One is often enough, since a range is rendered twice. */
  *explore(): Iterable<RouteFindings> {
    const isNew = (arm: Block): boolean => arm.prints && !arm.fails && !this.visited.has(arm);
    const onward: Route = (choice) => (choice.isLoop ? undefined : choice.arms.find(isNew)) ?? first(choice);
    // To print nothing is a mistake only in an apply, which needs its apiVersion and kind.
    const mustPrint = this.code.action === 'apply';
    for (const target of [this.output, ...this.output.arms()]) {
      if (target.parent && !isNew(target) && !(mustPrint && !target.parent.parent && !target.fails)) continue;
      const route = toward(target, onward);
      const seen = this.check((choice, isLast) => {
        const arm = route(choice, isLast);
        if (arm) this.visited.add(arm);
        return arm;
      });
      if (seen) yield seen;
    }
  }

  confirms(candidate: RouteFinding): boolean {
    const { block } = candidate;
    // A condition may well test whether a range is empty.
    const isConditional = block.lineage().some(({ under }) => under === 'condition');
    const opposite: Route = (choice) => (choice.isLoop && !isConditional ? first(choice) : last(choice));
    const seen =
      this.extremes.get(block) ?? [first, opposite].map((route) => this.check(toward(block, route)));
    this.extremes.set(block, seen);
    // What other arms print can move the mistake, or make it break another rule.
    const isAlike = (other: RouteFinding): boolean =>
      (isConditional && other.block === block) || isSameMistake(other, candidate);
    return seen.every((findings) => findings && [...findings.values()].some(isAlike));
  }

  allShow(key: string): boolean {
    // `explore` skips the arms that print nothing, and the mistake may be absent there.
    this.hasCheckedExtremes ??= [first, last].every((route) => this.check(route));
    return (
      this.hasCheckedExtremes &&
      this.charactersLeft >= 0 &&
      this.known.every(({ findings }) => findings.has(key))
    );
  }

  /** The findings on a route, or nothing once `MAX_OUTPUT` is used up. */
  private check(route: Route): RouteFindings | undefined {
    if (this.charactersLeft < 0) return undefined;
    const render = new PartialRender(this.output, route, this.charactersLeft);
    if (render.cost > this.charactersLeft) {
      this.charactersLeft = -1;
      return undefined;
    }
    const { taken } = render;
    const same = this.known.find(
      (one) => one.taken.length === taken.length && one.taken.every((arm, index) => arm === taken[index]),
    );
    // A repeated route is rendered but not checked, which costs much less.
    this.charactersLeft -= same ? render.cost >> 3 : render.cost;
    if (same) return same.findings;
    // A field under a guard such as `with .metadata.uid` is usually printed, so it does not count as missing.
    const printsNothing = taken.length === 1 && !taken[0]?.prints;
    const found = checkOutput(new OutputCheck(render, this.code, this.context)).filter(
      ({ rule }) => !printsNothing || rule !== missingField,
    );
    // If the route made a single choice, all its findings depend on that arm.
    const own = taken.length === 1 && { block: taken[0] ?? this.output };
    const findings = new Map(found.map((one) => [`${one.rule.id} ${one.span.start}`, { ...one, ...own }]));
    this.known.push({ taken, findings });
    return findings;
  }
}

function isSameMistake(a: RouteFinding, b: RouteFinding): boolean {
  const followsSameLine = a.lineAbove !== undefined && a.lineAbove === b.lineAbove;
  return a.rule === b.rule && (a.span.start === b.span.start || a.subject === b.subject || followsSameLine);
}

/** Goes to `target` in the last iteration of the loops around it, and otherwise follows `route`. */
function toward(target: Block, route: Route): Route {
  const lineage = new Set(target.lineage());
  return (choice, isLast) =>
    (isLast ? choice.arms.find((arm) => lineage.has(arm)) : undefined) ?? route(choice, isLast);
}

function first({ isLoop, arms }: Choice): Block | undefined {
  return arms.find((arm) => (isLoop ? !arm.fails : goesOn(arm))) ?? arms[0];
}

function last({ arms }: Choice): Block | undefined {
  return arms.findLast(goesOn) ?? arms.at(-1);
}

function goesOn({ jumps, fails }: Block): boolean {
  return !jumps && !fails;
}
