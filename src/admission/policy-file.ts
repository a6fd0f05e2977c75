// The policy file. Users keep these in git and in clusters, so a key may be added but never changed.
import * as z from 'zod';
import { dnsLabel, dnsSubdomain } from '../core/names.ts';
import { didYouMean, quote, series } from '../core/wording.ts';
import { kinds } from '../kinds/index.ts';
import type { Account } from '../kubernetes/facts.ts';
import { parseConfig } from './config-file.ts';
import { tooCostly } from './limits.ts';
import {
  type Exemption,
  isAuthorization,
  KWOK_VERSION_ADVICE,
  type Level,
  parseKwokVersion,
  type Policy,
  STANDARD_POLICY,
} from './policy.ts';

/** The ids that a policy may name. */
export interface KnownIds {
  readonly rules: readonly string[];
  readonly defaults: readonly string[];
}

/** A key with nothing after it counts as absent. */
type Nullish<Fields> = { [Key in keyof Fields]?: Fields[Key] | null | undefined };

type PolicyFile = Nullish<
  Pick<Policy, 'exemptions' | 'hookActionTimeoutSeconds' | 'kwokServiceAccount' | 'kwokVersion'> & {
    rules: Record<string, Level>;
    defaults: Record<string, boolean>;
    templateFunctions: string[];
  }
>;

const SECONDS = 'write a whole number of seconds, 0 or more, with no quotes or unit';
const FUNCTION_NAME = 'write a name of letters, digits and "_"';
const NAME_PATTERN = 'write a name, or the start of one and then "*"';

/** What Go's text/template accepts as the name of a function. */
const functionName = z.string(FUNCTION_NAME).regex(/^[\p{L}_][\p{L}\p{Nd}_]*$/u, FUNCTION_NAME);

const namePattern = z.string(NAME_PATTERN).regex(/^([-.a-z0-9]+\*?|\*)$/, NAME_PATTERN);

/** Throws an Error that names the wrong key; the caller knows the file's name. */
export function parsePolicy(text: string, ids: KnownIds): Policy {
  const file = parseConfig(text, policySchema(ids));
  return {
    warnOnly: false,
    rules: new Map(Object.entries(file.rules ?? {})),
    defaults: new Map(Object.entries(file.defaults ?? {})),
    exemptions: file.exemptions ?? [],
    hookActionTimeoutSeconds: file.hookActionTimeoutSeconds ?? undefined,
    templateFunctions: new Set(file.templateFunctions),
    kwokServiceAccount: file.kwokServiceAccount ?? STANDARD_POLICY.kwokServiceAccount,
    kwokVersion: file.kwokVersion ?? STANDARD_POLICY.kwokVersion,
  };
}

/** The chart's schema for its values embeds this one. */
export function policySchema(ids: KnownIds): z.ZodType<PolicyFile> {
  const ruleId = knownId('rule', ids.rules).refine(
    (id) => id !== tooCostly.id,
    `${tooCostly.id} cannot be changed, since an object past the limits is not checked at all`,
  );
  return z.strictObject({
    rules: z
      .record(ruleId, level(['deny', 'warn', 'off']))
      .nullish()
      .describe('The level of each rule, by its id.'),
    defaults: z
      .record(knownId('default', ids.defaults), z.boolean())
      .nullish()
      .describe('Whether each default is filled in, by its id.'),
    exemptions: z.array(exemption(ruleId)).nullish().describe('Lower levels for some objects.'),
    hookActionTimeoutSeconds: z
      .int(SECONDS)
      .min(0, SECONDS)
      .nullish()
      .describe('The timeoutSeconds of a HookAction that sets none.'),
    templateFunctions: z
      .array(functionName, 'write a list of names, such as [NodeZone]')
      .nullish()
      .describe('Functions that a fork of KWOK adds to its templates.'),
    kwokServiceAccount: parsed(parseAccount, 'write namespace/name, such as kube-system/kwok-controller')
      .nullish()
      .describe('The account that KWOK runs as, written namespace/name.'),
    kwokVersion: parsed(parseKwokVersion, KWOK_VERSION_ADVICE)
      .nullish()
      .describe('The KWOK release to judge for, such as 0.7.'),
  });
}

function exemption(ruleId: z.ZodString): z.ZodType<Exemption> {
  const exemptable = ruleId.refine((id) => !isAuthorization(id), {
    error: ({ input }) => `${String(input)} allows no exemption, since authors choose their objects' names`,
  });
  return z
    .strictObject({
      kind: z
        .enum(kinds.map(({ kind }) => kind))
        .optional()
        .describe('The kind of the exempt objects.'),
      namespace: namePattern.optional().describe('Their namespace, or its start and then "*".'),
      name: namePattern.optional().describe('Their name, or its start and then "*".'),
      rules: z
        .record(exemptable, level(['warn', 'off']))
        .describe('The level of each rule for them, by its id.'),
    })
    .refine(
      ({ kind, namespace, name }) => kind ?? namespace ?? name,
      'give it a kind, a namespace or a name, or set its rules for all objects under "rules"',
    );
}

function knownId(noun: string, ids: readonly string[]): z.ZodString {
  return z.string().refine((id) => ids.includes(id), {
    error: ({ input }) => `unknown ${noun} ${quote(String(input))}${suggestId(String(input), ids)}`,
  });
}

/** Also knows an id that lacks the part before its slash. */
export function suggestId(id: string, ids: readonly string[]): string {
  const whole = ids.find((known) => known.endsWith(`/${id}`));
  return didYouMean(id, ids) || (whole ? `; did you mean ${whole}?` : '; "stagedoor rules" lists them');
}

function level<const Choice extends Level>(choices: Choice[]): z.ZodType<Choice | 'off'> {
  // YAML 1.1 reads a bare `off` as false, and a tool that rewrites the file then spells it so.
  const bareOff = z.literal(false).transform((): 'off' => 'off');
  return z.union([z.enum(choices), bareOff], `write ${series(choices, 'or')}`);
}

/** Text that `parse` reads, or a number, which is what YAML makes of an unquoted 0.7. */
function parsed<Value>(parse: (text: string) => Value | undefined, fix: string): z.ZodType<Value> {
  return z.union([z.string(), z.number()], fix).transform((input, context) => {
    const value = parse(String(input));
    if (value === undefined) context.issues.push({ code: 'custom', input, message: fix });
    return value ?? z.NEVER;
  });
}

function parseAccount(text: string): Account | undefined {
  const [namespace = '', name = '', ...rest] = text.split('/');
  const isValid = dnsLabel.accepts(namespace) && dnsSubdomain.accepts(name) && rest.length === 0;
  return isValid ? { namespace, name } : undefined;
}
