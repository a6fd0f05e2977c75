import { softened, type Finding } from '../../../findings/finding.ts';
import { defineRule, type Rule, type Source } from '../../../findings/rule.ts';
import { MAX_PROBLEMS } from '../../../languages/problem.ts';
import { argumentsOf, isInBranch } from '../../../languages/template/calls.ts';
import type { FunctionName, Invocation, Node, Template } from '../../../languages/template/tree.ts';
import { walk, type Visitor } from '../../../languages/template/walk.ts';
import { nearest } from '../../../text/nearest.ts';
import { counted } from '../../../text/phrases.ts';
import { printable, quote } from '../../../text/printable.ts';
import { stagePatching } from '../example.ts';
import { KWOK_FUNCTIONS, type KwokFunction } from './functions.ts';
import { Guards } from './guards.ts';
import { OWN_NAME } from './scope.ts';

const wrongArgumentCount = defineRule({
  id: 'stage/template-arguments',
  severity: 'deny',
  summary: "One of KWOK's template functions gets the wrong number of arguments",
  explanation:
    'The template compiles, and fails when the call runs. A value piped into a function counts as its last ' +
    'argument. In a branch, which may never run, this is a warning.',
  bad: stagePatching({ template: 'startTime: {{ Now "RFC3339" }}' }),
  good: stagePatching({ template: 'startTime: {{ Now }}' }),
});

const undefinedTemplate = defineRule({
  id: 'stage/template-undefined',
  severity: 'deny',
  summary: 'A template action names a template that is not defined',
  explanation:
    'KWOK compiles each template on its own, so it can only use what the same text defines. In a branch, which ' +
    'may never run, this is a warning.',
  bad: stagePatching({ template: 'phase: {{ template "phase" }}' }),
  good: stagePatching({ template: '{{ define "phase" }}Running{{ end }}phase: {{ template "phase" }}' }),
});

const unguardedIndex = defineRule({
  id: 'stage/template-unguarded-index',
  severity: 'warn',
  summary: 'A template calls index on labels or annotations that may be absent',
  explanation: 'An object without labels or annotations has no such map at all, and index fails on that.',
  bad: stagePatching({ template: 'reason: {{ index .metadata.annotations "reason" | Quote }}' }),
  good: stagePatching({ template: 'reason: {{ index (or .metadata.annotations dict) "reason" | Quote }}' }),
});

const readsHost = defineRule({
  id: 'stage/template-reads-host',
  severity: 'warn',
  summary: 'A template calls env, expandenv or getHostByName',
  explanation:
    "These run inside KWOK, not in the Pod or on the Node. They can copy KWOK's own environment, secrets " +
    'included, into an object, or send what the template sees to a DNS server.',
  bad: stagePatching({ template: 'message: {{ env "HOME" | Quote }}' }),
  good: stagePatching({ template: 'message: {{ .metadata.name | Quote }}' }),
});

const HOST_FUNCTIONS = new Map([
  ['env', "reads KWOK's own environment"],
  ['expandenv', "reads KWOK's own environment"],
  ['getHostByName', 'sends a DNS query from inside KWOK'],
]);

/** Among more definitions than this, a suggestion would cost more than it is worth. */
const MAX_CANDIDATES = 200;

/** Checks the calls of functions and of named templates, in a template that compiles. */
export function checkCalls(
  source: Source,
  template: Template,
  extraFunctions: ReadonlySet<string>,
): Finding[] {
  const defined = new Set(template.definitions.map(({ name }) => name.value));
  const checker = new CallChecker(source, defined, extraFunctions);
  walk(template, checker);
  return [...checker.refusals, ...checker.warnings];
}

class CallChecker implements Visitor {
  // Counted apart, so that no number of warnings can crowd out a refusal.
  readonly refusals: Finding[] = [];
  readonly warnings: Finding[] = [];
  private readonly guards = new Guards();

  constructor(
    private readonly source: Source,
    private readonly defined: ReadonlySet<string>,
    private readonly extraFunctions: ReadonlySet<string>,
  ) {}

  enter(node: Node, parents: readonly Node[]): void {
    if (node.type === 'function') this.checkFunction(node, parents);
    else if (node.type === 'template') this.checkInvocation(node, parents);
    else this.checkIndex(node, parents);
  }

  private checkIndex(node: Node, parents: readonly Node[]): void {
    const map = this.guards.visit(node, parents);
    if (map === undefined) return;
    this.report(unguardedIndex, node, parents, () => {
      const path = printable(this.source.text.slice(node.start, node.end));
      return `index fails on an object with no ${map}; write index (or ${path} dict) "key"`;
    });
  }

  private checkFunction(node: FunctionName, parents: readonly Node[]): void {
    const { name } = node;
    const own = KWOK_FUNCTIONS.get(name);
    if (own) this.checkArguments(node, parents, own);
    const effect = HOST_FUNCTIONS.get(name);
    if (effect === undefined) return;
    this.report(readsHost, node, parents, () => `${name} ${effect}; take the value from the object instead`);
  }

  private checkArguments(node: FunctionName, parents: readonly Node[], own: KwokFunction): void {
    const { parameters, variadic } = own;
    const { written, piped } = argumentsOf(node, parents);
    const given = written + Number(piped);
    if (given === parameters.length || (variadic && given > parameters.length)) return;
    // A fork may give the name another meaning.
    if (this.extraFunctions.has(node.name)) return;
    this.report(wrongArgumentCount, node, parents, () => {
      const wanted = `${variadic ? 'at least ' : ''}${counted(parameters.length, 'argument')}`;
      const call = [node.name, ...parameters].join(' ');
      const usage = parents.at(-1)?.start === node.start || parameters.length === 0 ? call : `(${call})`;
      return `${node.name} takes ${wanted} and gets ${given}${piped ? ', counting the piped value' : ''}; write ${usage}`;
    });
  }

  private checkInvocation(node: Invocation, parents: readonly Node[]): void {
    const { name } = node;
    if (name.value === OWN_NAME || this.defined.has(name.value)) return;
    this.report(undefinedTemplate, node, parents, () => {
      const near = this.defined.size <= MAX_CANDIDATES ? nearest(name.value, this.defined) : undefined;
      const fix = near === undefined ? 'add a define for it to this text' : `did you mean ${quote(near)}?`;
      return `the template ${quote(name.value)} is not defined; ${fix}`;
    });
  }

  private report(rule: Rule, node: Node, parents: readonly Node[], explain: () => string): void {
    const softens = rule.severity === 'deny' && isInBranch(node, parents);
    const findings = rule.severity === 'warn' || softens ? this.warnings : this.refusals;
    if (findings.length === MAX_PROBLEMS) return;
    const finding = rule.within(this.source, { offset: node.start, message: explain() });
    findings.push(softens ? softened(finding) : finding);
  }
}
