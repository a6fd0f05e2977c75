// A route is one way through a template's branches. This picks the routes to check, and the findings to report.
//
// Conditions are not evaluated, so a route may be impossible: it may enter both `if .a` and `if not .a`.
// A mistake is therefore reported only if it appears with the other conditions all true, and all false. It is
// certain only if it appears on every route that does not fail for being no YAML.
import { spend } from '../../../core/budget.ts';
import { certainIf, type Finding } from '../../../core/finding.ts';
import { remembered } from '../../../core/remembered.ts';
import type { TemplateCode } from '../../../kwok/code.ts';
import {
  type Block,
  type Choice,
  PartialRender,
  type Route,
} from '../../../languages/template/types/output.ts';
import type { StageContext } from '../context.ts';
import { checkOutput } from './output.ts';
import { OutputCheck, type RouteFinding } from './output-check.ts';
import { missingField, notYaml } from './rules.ts';

/** What the routes that find mistakes may print, and again those that confirm them. It keeps the time linear. */
const MAX_OUTPUT = { perCharacter: 6, base: 64 * 1024 };

/** The findings on one route, by their rule and their place in the template. */
type RouteFindings = ReadonlyMap<string, RouteFinding>;

export function checkWrites(code: TemplateCode, output: Block, context: StageContext): Finding[] {
  if (output.fails) return [];
  const routes = new Routes(code, output, context);
  const explored = routes.explore();
  const broken = explored.find((seen) => routes.confirmedBreak(seen));
  const findings = new Map<string, Finding>();
  // Invalid YAML on one route may be the cause of the findings on the others, so those count only if they refuse.
  for (const seen of broken ? [broken, ...routes.extremes] : explored) {
    for (const [key, candidate] of seen) {
      const { rule, isNoValue } = candidate;
      if (findings.has(key) || (broken && seen !== broken && rule === notYaml)) continue;
      const refuses = rule.severity === 'deny' && routes.allShow(key);
      const mayWarn = !isNoValue && (!broken || seen === broken);
      if (refuses || (mayWarn && routes.confirms(candidate))) {
        const certainty = certainIf(refuses || rule.severity === 'warn');
        findings.set(key, rule.within(code, { ...candidate, certainty }));
      }
    }
  }
  return [...findings.values()];
}

class Routes {
  /** The findings with all conditions true, and all false. */
  extremes: RouteFindings[] = [];
  private readonly known: { readonly taken: readonly Block[]; readonly findings: RouteFindings }[] = [];
  /** The routes on which a certain mistake must appear. There are none if some could not be checked. */
  private decisive: RouteFindings[] = [];
  /** For an arm, the marks of the findings with the other conditions all true, and all false. */
  private readonly marksByArm = new Map<Block, Set<Mark>[]>();
  private charactersLeft = 0;

  constructor(
    readonly code: TemplateCode,
    readonly output: Block,
    readonly context: StageContext,
  ) {}

  /** Checks routes until every arm that prints has been taken. One is often enough, since a range is rendered twice. */
  explore(): RouteFindings[] {
    const allowed = MAX_OUTPUT.perCharacter * this.code.text.length + MAX_OUTPUT.base;
    this.charactersLeft = allowed;
    const explored = [...this.throughEveryArm()];
    if (explored.every((seen) => seen.size === 0)) return [];
    // A mistake may be absent from an arm that prints nothing.
    this.extremes = [first, last].flatMap((route) => this.check(route) ?? []);
    if (this.charactersLeft >= 0) this.decisive = this.known.map(({ findings }) => findings);
    this.charactersLeft = allowed;
    return explored;
  }

  /** The route's invalid YAML, unless only an impossible route has it. */
  confirmedBreak(seen: RouteFindings): RouteFinding | undefined {
    // It is reported before all else.
    const [found] = seen.values();
    return found?.rule === notYaml && this.confirms(found) ? found : undefined;
  }

  confirms(candidate: RouteFinding): boolean {
    const { block } = candidate;
    // A condition may well test whether a range is empty.
    const isConditional = block.lineage().some(({ under }) => under === 'condition');
    const opposite: Route = (choice) => (choice.isLoop && !isConditional ? first(choice) : last(choice));
    const marks = remembered(this.marksByArm, block, () =>
      [first, opposite].map((route) => marksOnRoute(this.check(toward(block, route)))),
    );
    // What other arms print can move the mistake, or make it break another rule.
    const own = isConditional ? [block, ...marksOf(candidate)] : marksOf(candidate);
    return marks.every((seen) => own.some((mark) => seen.has(mark)));
  }

  /** Whether the mistake is certain on some route, and every other route has it too or fails all the same. */
  allShow(key: string): boolean {
    spend(this.decisive.length / 8);
    return (
      this.decisive.some((seen) => seen.get(key)?.certainty === 'certain') &&
      this.decisive.every((seen) => seen.has(key) || this.confirmedBreak(seen)?.certainty === 'certain')
    );
  }

  private *throughEveryArm(): Iterable<RouteFindings> {
    const visited = new Set<Block>();
    const isNew = (arm: Block): boolean => arm.prints && !arm.fails && !visited.has(arm);
    const onward: Route = (choice) => (choice.isLoop ? undefined : choice.arms.find(isNew)) ?? first(choice);
    // To print nothing is a mistake only in an apply, which needs its apiVersion and kind.
    const mustPrint = this.code.action === 'apply';
    for (const target of [this.output, ...this.output.arms()]) {
      if (target.parent && !isNew(target) && !(mustPrint && !target.parent.parent && !target.fails)) continue;
      const route = toward(target, onward);
      const seen = this.check((choice, isLast) => {
        const arm = route(choice, isLast);
        if (arm) visited.add(arm);
        return arm;
      });
      if (seen) yield seen;
    }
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
    const only = taken.length === 1 && taken[0]?.under !== 'one item' ? taken[0] : undefined;
    const printsNothing = only?.prints === false;
    const found = checkOutput(new OutputCheck(render, this.code, this.context)).filter(
      ({ rule }) => !printsNothing || rule !== missingField,
    );
    // If the route made a single choice, all its findings depend on that arm.
    const own = only && { block: only };
    const findings = new Map(found.map((one) => [`${one.rule.id} ${one.span.start}`, { ...one, ...own }]));
    this.known.push({ taken, findings });
    return findings;
  }
}

/** Findings on two routes are the same mistake if they share a mark. */
type Mark = string | Block;

function marksOf({ rule: { id }, span, subject, lineAbove }: RouteFinding): Mark[] {
  const marks = [`${id} at ${span.start}`, `${id} of ${subject}`];
  return lineAbove === undefined ? marks : [...marks, `${id} below ${lineAbove}`];
}

function marksOnRoute(seen: RouteFindings = new Map()): Set<Mark> {
  spend(4 * seen.size);
  return new Set([...seen.values()].flatMap((one) => [one.block, ...marksOf(one)]));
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
