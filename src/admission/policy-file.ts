// The policy file. Users keep these in git and in clusters, so a key may be added but never changed.
import { LineCounter, parseAllDocuments } from 'yaml';
import { dnsLabel, dnsSubdomain } from '../findings/names.ts';
import { declaredRules, type Severity } from '../findings/rule.ts';
import { declaredDefaults } from '../kinds/default.ts';
import { isRecord } from '../schema/value.ts';
import { didYouMean, series } from '../text/phrases.ts';
import { printable, quote } from '../text/printable.ts';
import { type Policy, STANDARD_POLICY } from './policy.ts';

const KEYS: Record<string, (value: unknown, key: string) => Partial<Policy>> = {
  rules: (value, key) => ({ rules: byId(value, key, 'rule', [...declaredRules().keys()], severity) }),
  defaults: (value, key) => ({ defaults: byId(value, key, 'default', [...declaredDefaults().keys()], flag) }),
  hookActionTimeoutSeconds: (value, key) => ({ hookActionTimeoutSeconds: seconds(value, key) }),
  templateFunctions: (value, key) => ({ templateFunctions: functionNames(value, key) }),
  kwokServiceAccount: (value, key) => ({ kwokServiceAccount: serviceAccount(value, key) }),
};

/** Throws an Error that names the key at fault; the caller knows the file's name. */
export function parsePolicy(text: string): Policy {
  const content = readYaml(text) ?? {};
  if (!isRecord(content)) throw new Error(`it must be a map, with keys such as "rules:"`);
  let policy = STANDARD_POLICY;
  for (const [key, value] of Object.entries(content)) {
    const read = Object.hasOwn(KEYS, key) ? KEYS[key] : undefined;
    if (!read) {
      const known = Object.keys(KEYS);
      throw new Error(`unknown key ${quote(key)}${didYouMean(key, known) || `; use ${series(known, 'or')}`}`);
    }
    if (value !== null) policy = { ...policy, ...read(value, key) };
  }
  return policy;
}

function readYaml(text: string): unknown {
  const lineCounter = new LineCounter();
  const faultAt = (offset: number, message: string): Error => {
    const { line, col } = lineCounter.linePos(offset);
    return new Error(`line ${line}, column ${col}: ${printable(message, 200)}`);
  };
  const documents = parseAllDocuments(text, { version: '1.1', lineCounter, prettyErrors: false });
  const [fault] = documents.flatMap(({ errors, warnings }) => [...errors, ...warnings]);
  if (fault) throw faultAt(fault.pos[0], fault.message);
  const [first, second] = documents.filter((document) => document.toJS() !== null);
  if (second) throw faultAt(second.range[0], 'a second document; keep only one');
  return first?.toJS();
}

function byId<Setting>(
  entries: unknown,
  key: string,
  noun: string,
  ids: string[],
  read: (value: unknown, key: string) => Setting,
): Map<string, Setting> {
  if (!isRecord(entries)) throw wrong(key, entries, `write a map, with one "${noun} id: setting" a line`);
  const settings = new Map<string, Setting>();
  for (const [id, value] of Object.entries(entries)) {
    if (!ids.includes(id)) throw new Error(`${key}: unknown ${noun} ${quote(id)}${suggestId(id, ids)}`);
    settings.set(id, read(value, `${key}.${id}`));
  }
  return settings;
}

/** Also knows an id that lacks the part before its slash. */
export function suggestId(id: string, ids: string[]): string {
  const whole = ids.find((known) => known.endsWith(`/${id}`));
  return didYouMean(id, ids) || (whole ? `; did you mean ${whole}?` : '; "stagedoor rules" lists them');
}

function severity(value: unknown, key: string): Severity | 'off' {
  // YAML 1.1 reads a bare `off` as false, and a tool that rewrites the file then spells it so.
  if (value === false) return 'off';
  if (value === 'deny' || value === 'warn' || value === 'off') return value;
  throw wrong(key, value, 'write deny, warn or off');
}

function flag(value: unknown, key: string): boolean {
  if (typeof value === 'boolean') return value;
  throw wrong(key, value, 'write true or false, with no quotes');
}

function seconds(value: unknown, key: string): number {
  if (typeof value === 'number' && Number.isSafeInteger(value) && value >= 0) return value;
  throw wrong(key, value, 'write a whole number of seconds, 0 or more, with no quotes or unit');
}

/** What Go's text/template accepts as the name of a function. */
const FUNCTION_NAME = /^[\p{L}_][\p{L}\p{Nd}_]*$/u;

function functionNames(value: unknown, key: string): Set<string> {
  if (!Array.isArray(value)) throw wrong(key, value, 'write a list of names, such as [NodeZone]');
  return new Set(
    value.map((name: unknown, index) => {
      if (typeof name === 'string' && FUNCTION_NAME.test(name)) return name;
      throw wrong(`${key}[${index}]`, name, 'write a name of letters, digits and "_"');
    }),
  );
}

function serviceAccount(value: unknown, key: string): { namespace: string; name: string } {
  const [namespace = '', name = '', ...rest] = typeof value === 'string' ? value.split('/') : [];
  if (dnsLabel.accepts(namespace) && dnsSubdomain.accepts(name) && rest.length === 0)
    return { namespace, name };
  throw wrong(key, value, 'write namespace/name, such as kube-system/kwok-controller');
}

function wrong(key: string, value: unknown, fix: string): Error {
  return new Error(`${key} is ${shown(value)}; ${fix}`);
}

function shown(value: unknown): string {
  if (typeof value === 'string') return quote(value);
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  if (value === null) return 'empty';
  if (value instanceof Date) return 'a date';
  return Array.isArray(value) ? 'a list' : 'a map';
}
