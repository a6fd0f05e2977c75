import { type Finding, softened } from '../../../findings/finding.ts';
import { defineRule, type Rule } from '../../../findings/rule.ts';
import type { TemplateCode } from '../../../kwok/code.ts';
import { KWOK_FUNCTIONS, type KwokFunction } from '../../../kwok/template-functions.ts';
import { MAX_CANDIDATES, MAX_PROBLEMS } from '../../../languages/problem.ts';
import { argumentsOf, isInBranch } from '../../../languages/template/calls.ts';
import type {
  Field,
  FunctionName,
  Invocation,
  Node,
  StringLiteral,
  Template,
  Variable,
} from '../../../languages/template/tree.ts';
import { type Parents, type Visitor, walk } from '../../../languages/template/walk.ts';
import { nearest } from '../../../text/nearest.ts';
import { counted } from '../../../text/phrases.ts';
import { printable, quote } from '../../../text/printable.ts';
import { stagePatching } from '../example.ts';
import { Guards } from './guards.ts';
import { OWN_NAME } from './scope.ts';

const wrongArgumentCount = defineRule({
  id: 'stage/template-arguments',
  severity: 'deny',
  summary: "One of KWOK's template functions gets the wrong number of arguments.",
  explanation:
    'The template compiles, and fails when the call runs. A value piped into a function counts as its last ' +
    'argument. In a branch, which may never run, this is a warning.',
  bad: stagePatching({ template: 'startTime: {{ Now "RFC3339" }}' }),
  good: stagePatching({ template: 'startTime: {{ Now }}' }),
});

const undefinedTemplate = defineRule({
  id: 'stage/template-undefined',
  severity: 'deny',
  summary: 'A `template` action names a template that is not defined.',
  explanation:
    'KWOK compiles each template on its own, so it can only use what the same text defines. In a branch, which ' +
    'may never run, this is a warning.',
  bad: stagePatching({ template: 'phase: {{ template "phase" }}' }),
  good: stagePatching({ template: '{{ define "phase" }}Running{{ end }}phase: {{ template "phase" }}' }),
});

const unguardedIndex = defineRule({
  id: 'stage/template-unguarded-index',
  severity: 'warn',
  summary: 'A template calls `index` on labels or annotations that may be absent.',
  explanation:
    'An object without labels or annotations has no such map at all, and `index` fails on that. ' +
    'Nothing is said where a condition in the template, or a match expression, tests the map first.',
  bad: stagePatching({ template: 'reason: {{ index .metadata.annotations "reason" | Quote }}' }),
  good: stagePatching({ template: 'reason: {{ index (or .metadata.annotations dict) "reason" | Quote }}' }),
});

const readsHost = defineRule({
  id: 'stage/template-reads-host',
  severity: 'warn',
  summary: 'A template calls `env`, `expandenv` or `getHostByName`.',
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

/** Checks the calls of functions and of named templates, in a template that compiles. */
export function checkCalls(
  source: TemplateCode,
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
  private readonly guards: Guards;

  constructor(
    private readonly source: TemplateCode,
    private readonly defined: ReadonlySet<string>,
    private readonly extraFunctions: ReadonlySet<string>,
  ) {
    this.guards = new Guards(source.tested);
  }

  function(node: FunctionName, parents: Parents): void {
    const { name } = node;
    const own = KWOK_FUNCTIONS.get(name);
    if (own) {
      this.checkArguments(node, parents, own);
      return;
    }
    const effect = HOST_FUNCTIONS.get(name);
    if (effect) this.warn(readsHost, node, `${name} ${effect}; take the value from the object instead`);
  }

  invocation(node: Invocation, parents: Parents): void {
    const name = node.name.value;
    if (name === OWN_NAME || this.defined.has(name)) return;
    this.refuse(undefinedTemplate, node, parents, () => {
      const near = this.defined.size <= MAX_CANDIDATES ? nearest(name, this.defined) : undefined;
      const fix = near === undefined ? 'add a define for it to this text' : `did you mean ${quote(near)}?`;
      return `the template ${quote(name)} is not defined; ${fix}`;
    });
  }

  field(node: Field | Variable, parents: Parents): void {
    const map = this.guards.path(node, parents);
    if (map === undefined) return;
    const path = printable(this.source.text.slice(node.start, node.end));
    this.warn(
      unguardedIndex,
      node,
      `index fails on an object with no ${map}; write index (or ${path} dict) "key"`,
    );
  }

  variable(node: Variable, parents: Parents): void {
    this.field(node, parents);
  }

  string(node: StringLiteral, parents: Parents): void {
    this.guards.string(node, parents);
  }

  private checkArguments(node: FunctionName, parents: Parents, own: KwokFunction): void {
    const { parameters, variadic } = own;
    const { written, piped } = argumentsOf(node, parents);
    const given = written + Number(piped);
    if (given === parameters.length || (variadic && given > parameters.length)) return;
    // A fork may give the name another meaning.
    if (this.extraFunctions.has(node.name)) return;
    this.refuse(wrongArgumentCount, node, parents, () => {
      const wanted = `${variadic ? 'at least ' : ''}${counted(parameters.length, 'argument')}`;
      const call = [node.name, ...parameters].join(' ');
      const usage = parents.at(-1)?.start === node.start || parameters.length === 0 ? call : `(${call})`;
      return `${node.name} takes ${wanted} and gets ${given}${piped ? ', counting the piped value' : ''}; write ${usage}`;
    });
  }

  /** The message is only worked out for a finding that is kept. */
  private refuse(rule: Rule, node: Node, parents: Parents, explain: () => string): void {
    if (this.refusals.length === MAX_PROBLEMS) return;
    const inBranch = isInBranch(node, parents);
    const findings = inBranch ? this.warnings : this.refusals;
    if (findings.length === MAX_PROBLEMS) return;
    const finding = rule.within(this.source, { offset: node.start, message: explain() });
    findings.push(inBranch ? softened(finding) : finding);
  }

  private warn(rule: Rule, { start }: Node, message: string): void {
    if (this.warnings.length < MAX_PROBLEMS)
      this.warnings.push(rule.within(this.source, { offset: start, message }));
  }
}
