// Which routes through a template's branches are read, and which of the findings seen on them count.
//
// Conditions are not evaluated, so a route may be one that no object takes: it may enter both `if .a` and
// `if not .a`. A mistake therefore counts only if it stays when every other condition goes one way, and also when
// every other goes the other way. It is certain only if no route is without it.
import { pointAt } from '../../../core/text/span.ts';
import { asPossible, type Finding } from '../../../core/finding.ts';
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
import type { RouteFinding } from './reading.ts';
import { missingField, notYaml } from './rules.ts';

/** All routes together print no more than this, which keeps the time linear however the template branches. */
const ROOM = { perCharacter: 6, besides: 64 * 1024 };

/** The findings on one route, by their rule and their place in the template. */
type RouteFindings = ReadonlyMap<string, RouteFinding>;

export function checkWrites(code: TemplateCode, output: Block, context: StageContext): Finding[] {
  if (output.fails) return [];
  const routes = new Routes(code, output, context);
  let counted = new Map<string, RouteFinding>();
  for (const seen of routes.explore()) {
    const confirmed = [...seen].filter(([key, candidate]) => {
      const mayRefuse = !candidate.doubtful && candidate.block === output;
      return counted.has(key) || ((counted.size < MAX_PROBLEMS || mayRefuse) && routes.confirms(candidate));
    });
    // What shows on other routes may well follow from the line that breaks this one.
    const isBroken = confirmed.some(([, { rule }]) => rule === notYaml);
    counted = new Map(isBroken ? confirmed : [...confirmed, ...counted]);
    if (isBroken) break;
  }
  return [...counted].map(([key, candidate]) => {
    const finding = candidate.rule.within(code, {
      span: pointAt(candidate.offset),
      message: candidate.message,
    });
    if (candidate.rule.severity === 'warn') return finding;
    return !candidate.doubtful && routes.allShow(key) ? finding : asPossible(finding);
  });
}

class Routes {
  private readonly known: { readonly taken: readonly Block[]; readonly findings: RouteFindings }[] = [];
  private readonly visited = new Set<Block>();
  /** For an arm, what is seen on the two routes through it that agree on nothing else. */
  private readonly extremes = new Map<Block, (RouteFindings | undefined)[]>();
  /** Whether the routes on which every condition holds, and on which none does, have been read. */
  private hasReadBothEnds: boolean | undefined;
  private room: number;

  constructor(
    private readonly code: TemplateCode,
    private readonly output: Block,
    private readonly context: StageContext,
  ) {
    this.room = ROOM.perCharacter * code.text.length + ROOM.besides;
  }

  /** Reads routes until each arm that prints has been on one. Mostly the first does it, as ranges go round twice. */
  *explore(): Iterable<RouteFindings> {
    const isNew = (arm: Block): boolean => arm.prints && !arm.fails && !this.visited.has(arm);
    const onward: Route = (choice) => (choice.isLoop ? undefined : choice.arms.find(isNew)) ?? first(choice);
    // To print nothing is a mistake only in an apply, which needs its apiVersion and kind.
    const mustPrint = this.code.action === 'apply';
    for (const target of [this.output, ...this.output.arms()]) {
      if (target.parent && !isNew(target) && !(mustPrint && !target.parent.parent && !target.fails)) continue;
      const route = toward(target, onward);
      const seen = this.read((choice, isLast) => {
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
      this.extremes.get(block) ?? [first, opposite].map((route) => this.read(toward(block, route)));
    this.extremes.set(block, seen);
    // What other arms print may change where it shows, or as what.
    const isAlike = (other: RouteFinding): boolean =>
      (isConditional && other.block === block) ||
      (other.rule === candidate.rule &&
        (other.offset === candidate.offset || wordingOf(other) === wordingOf(candidate)));
    return seen.every((findings) => findings && [...findings.values()].some(isAlike));
  }

  allShow(key: string): boolean {
    // An arm that prints nothing has been on no route so far.
    this.hasReadBothEnds ??= [first, last].every((route) => this.read(route));
    return this.hasReadBothEnds && this.room >= 0 && this.known.every(({ findings }) => findings.has(key));
  }

  /** Nothing once the room is used up. */
  private read(route: Route): RouteFindings | undefined {
    if (this.room < 0) return undefined;
    const render = new PartialRender(this.output, route, this.room);
    if (render.cost > this.room) {
      this.room = -1;
      return undefined;
    }
    const { taken } = render;
    const same = this.known.find(
      (one) => one.taken.length === taken.length && one.taken.every((arm, index) => arm === taken[index]),
    );
    // A render costs much less than reading it.
    this.room -= same ? render.cost >> 3 : render.cost;
    if (same) return same.findings;
    // A field that is left out when its value is missing, as in `with .metadata.uid`, is mostly there.
    const printsNothing = taken.length === 1 && !taken[0]?.prints;
    const found = checkOutput(render, this.code, this.context).filter(
      ({ rule }) => !printsNothing || rule !== missingField,
    );
    // With one decision in all, the route is that arm's own.
    const own = taken.length === 1 && { block: taken[0] ?? this.output };
    const findings = new Map(found.map((one) => [`${one.rule.id} ${one.offset}`, { ...one, ...own }]));
    this.known.push({ taken, findings });
    return findings;
  }
}

function wordingOf({ message }: RouteFinding): string {
  return typeof message === 'string' ? message : message();
}

/** Goes to `target` on the last turn of the loops around it, and otherwise follows `route`. */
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
