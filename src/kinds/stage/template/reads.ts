// What a template reads and calls.
import { defineRule, type Finding, type Rule } from '../../../core/finding.ts';
import type { Span } from '../../../core/span.ts';
import { isAlwaysLabelled } from '../../../kubernetes/schema/supplement.ts';
import type { TemplateCode } from '../../../kwok/code.ts';
import { isAtLeast, LATEST_KWOK } from '../../../kwok/releases.ts';
import { firstRelease, TEMPLATE_FUNCTIONS, TEMPLATE_NAME } from '../../../kwok/template-functions.ts';
import { chargeForProblem } from '../../../languages/problem.ts';
import type { FunctionName, Template } from '../../../languages/template/tree.ts';
import { inferTypes } from '../../../languages/template/types/inference.ts';
import type { Block } from '../../../languages/template/types/output.ts';
import type { TypeProblem } from '../../../languages/template/types/scope.ts';
import type { Type } from '../../../languages/template/types/type.ts';
import type { StageContext } from '../context.ts';
import { stagePatching } from '../example.ts';
import { absentValue } from '../impossible-values.ts';
import { lacking, notInRelease } from '../releases.ts';
import { resultOfOwn } from './functions.ts';
import { typeOfInput } from './input.ts';

const RULES: Record<TypeProblem['type'], Rule> = {
  'unknown-field': defineRule({
    id: 'stage/template-field',
    severity: 'warn',
    fixable: true,
    summary: 'A template reads a field that the value cannot have.',
    explanation:
      'The template goes on: the field prints as `<no value>`, a condition on it is false, and a `range` over it ' +
      'prints nothing. Inside `range` and `with` the dot is no longer the object, which is still `$`.',
    bad: stagePatching({ template: 'message: {{ .Metadata.Name | Quote }}' }),
    good: stagePatching({ template: 'message: {{ .metadata.name | Quote }}' }),
  }),
  'wrong-type': defineRule({
    id: 'stage/template-type',
    severity: 'deny',
    fixable: true,
    summary: 'A function, a `range` or a field is given a value of a type that it refuses.',
    explanation:
      "The template fails there, and the Stage with it. The object's numbers are neither ints nor strings until " +
      '`int` or `toString` converts them. In a branch, or where a missing field would pass, this is a warning.',
    bad: stagePatching({ template: 'message: "{{ gt .metadata.generation 1 }}"' }),
    good: stagePatching({ template: 'message: "{{ gt (int .metadata.generation) 1 }}"' }),
  }),
  'argument-count': defineRule({
    id: 'stage/template-arguments',
    severity: 'deny',
    summary: 'A template function gets the wrong number of arguments.',
    explanation:
      'The template compiles, and fails when the call runs. A value piped into a function counts as its last ' +
      'argument. In a branch, which may never run, this is a warning.',
    bad: stagePatching({ template: 'startTime: {{ Now "RFC3339" }}' }),
    good: stagePatching({ template: 'startTime: {{ Now }}' }),
  }),
  'misread-argument': defineRule({
    id: 'stage/template-misread-argument',
    severity: 'warn',
    fixable: true,
    summary: 'A template function takes an argument that it ignores or misreads.',
    explanation:
      '`dateModify` ignores a duration that Go cannot read, `date` ignores a time that is a string, and `printf` ' +
      'prints a complaint for a value of the wrong type. Arithmetic reads a quantity such as `256Gi` as 0. None of them ' +
      'fails, so nothing is logged.',
    bad: stagePatching({ template: 'startTime: {{ now | dateModify "-1d" | Quote }}' }),
    good: stagePatching({ template: 'startTime: {{ now | dateModify "-24h" | Quote }}' }),
  }),
  'impossible-value': defineRule({
    id: 'stage/template-comparison',
    severity: 'warn',
    fixable: true,
    summary: 'A template compares a field with a value that it never has.',
    explanation:
      "The value is outside the field's enum, so the test always comes out the same. Letter case counts.",
    bad: stagePatching({ template: '{{ if eq .status.phase "pending" }}phase: Running{{ end }}' }),
    good: stagePatching({ template: '{{ if eq .status.phase "Pending" }}phase: Running{{ end }}' }),
  }),
  'unguarded-index': defineRule({
    id: 'stage/template-unguarded-index',
    severity: 'warn',
    fixable: true,
    summary: 'A template calls `index` on labels, annotations or a list that may be absent.',
    explanation:
      'An object without labels or annotations has no such map at all, and `index` fails on that. ' +
      'The same holds for lists such as `ownerReferences`. Nothing is said where a condition in the template, or ' +
      'the selector, tests the field first.',
    bad: stagePatching({ template: 'reason: {{ index .metadata.annotations "reason" | Quote }}' }),
    good: stagePatching({ template: 'reason: {{ index (or .metadata.annotations dict) "reason" | Quote }}' }),
  }),
  'absent-value': absentValue,
  'shadowed-variable': defineRule({
    id: 'stage/template-shadowed-variable',
    severity: 'warn',
    fixable: true,
    summary: 'A template declares a variable again inside a block, and never reads it there.',
    explanation: '`:=` makes a new variable, which ends with its block. The outer one keeps its value.',
    bad: stagePatching({
      template: '{{ $p := "Pending" }}{{ if .status.podIP }}{{ $p := "Running" }}{{ end }}phase: {{ $p }}',
    }),
    good: stagePatching({
      template: '{{ $p := "Pending" }}{{ if .status.podIP }}{{ $p = "Running" }}{{ end }}phase: {{ $p }}',
    }),
  }),
  'undefined-template': defineRule({
    id: 'stage/template-undefined',
    severity: 'deny',
    summary: 'A `template` action names a template that is not defined.',
    explanation:
      'KWOK compiles each template on its own, so it can only use what the same text defines. In a branch, which ' +
      'may never run, this is a warning.',
    bad: stagePatching({ template: 'phase: {{ template "phase" }}' }),
    good: stagePatching({ template: '{{ define "phase" }}Running{{ end }}phase: {{ template "phase" }}' }),
  }),
  'undefined-variable': defineRule({
    id: 'stage/template-variable',
    severity: 'deny',
    summary: 'A template sets a variable with `=` that was never declared.',
    explanation:
      'Go compiles that, and fails when it runs. In a branch, which may never run, this is a warning.',
    bad: stagePatching({ template: '{{ $now = Now }}startTime: {{ $now }}' }),
    good: stagePatching({ template: '{{ $now := Now }}startTime: {{ $now }}' }),
  }),
};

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

/** What an older KWOK has in place of a later function. */
const PREDECESSORS = new Map([
  ['NodeIPsWith', 'NodeIPWith, which gives one address'],
  ['PodIPsWith', 'PodIPWith, which gives one address'],
  ['sha512sum', 'sha256sum'],
]);

/** Checks a template that compiles, and works out what it may print. It enters in `reads` where each path is first read. */
export function checkReads(
  code: TemplateCode,
  template: Template,
  context: StageContext,
  reads?: Map<string, Span>,
): { findings: Finding[]; output: Block } {
  const { templateFunctions: forked } = context.settings;
  const onHost = new Map<FunctionName, Finding>();
  const tooNew = new Map<string, Finding>();
  const { problems, output } = inferTypes(code.text, template, {
    name: TEMPLATE_NAME,
    input: reads ? { ...typeOfInput(context), path: '' } : typeOfInput(context),
    read(path, span) {
      if (!reads?.has(path)) reads?.set(path, span);
    },
    isInputExact: context.target.typed !== undefined || context.resource?.openApi !== undefined,
    guarantees: (type) => isGuaranteed(type, context),
    // A fork may give any name another meaning.
    signature: (name) => (forked.has(name) ? undefined : TEMPLATE_FUNCTIONS.get(name)),
    call(node, args) {
      const { name } = node;
      const effect = HOST_FUNCTIONS.get(name);
      if (effect) {
        chargeForProblem();
        const message = `${name} ${effect}; take the value from the object instead`;
        onHost.set(node, readsHost.within(code, { span: node, message }));
      }
      const message = tooNew.has(name) || forked.has(name) ? undefined : whyTooNew(name, context);
      if (message) tooNew.set(name, notInRelease.within(code, { span: node, message }));
      return resultOfOwn(name, args);
    },
  });
  const findings = problems.map((problem) => RULES[problem.type].within(code, problem));
  return { findings: [...findings, ...onHost.values(), ...tooNew.values()], output };
}

/** Whether the objects that the Stage selects may all have this sparse field. */
function isGuaranteed({ type, sparse = '' }: Type, { schema, selection }: StageContext): boolean {
  if (selection.tests(sparse)) return true;
  if (type === 'list') return selection.isByChoice;
  // The numbers are those of a status, which go together.
  if (type === 'json.Number') return selection.isByState || selection.isByChoice || selection.hasCel;
  return sparse === 'labels' && schema.type === 'object' && isAlwaysLabelled(schema.name);
}

function whyTooNew(name: string, { target, settings: { kwokVersion } }: StageContext): string | undefined {
  const added = kwokVersion === LATEST_KWOK ? undefined : firstRelease(name, target);
  if (added === undefined || isAtLeast(kwokVersion, added)) return undefined;
  const instead = PREDECESSORS.get(name);
  const advice = instead ? `use ${instead}, or upgrade KWOK` : 'upgrade KWOK, or do without it';
  return `${lacking(name, added, kwokVersion)}, so the template does not compile; ${advice}`;
}
