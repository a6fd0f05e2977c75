// The scalars of the output, against the type, format and enum of their fields.
import { advised, advisedLater, type Explanation } from '../../../core/advice.ts';
import { spend } from '../../../core/budget.ts';
import { certainIf } from '../../../core/finding.ts';
import { replace } from '../../../core/fix.ts';
import { misspeltName, nearest } from '../../../core/nearest.ts';
import { printable, quote } from '../../../core/wording.ts';
import { isCollection, type Schema } from '../../../kubernetes/schema/schema.ts';
import { fits } from '../../../kubernetes/schema/value.ts';
import { constraintsOn, describeViolation, findViolated } from '../../../kubernetes/storage/constraints.ts';
import { unmetBound } from '../../../kubernetes/storage/crd-validation.ts';
import { show } from '../../../kubernetes/storage/rejection.ts';
import { HOLE, type Hole } from '../../../languages/template/types/printed.ts';
import { describeType, type Type } from '../../../languages/template/types/type.ts';
import { plainValue } from '../../../languages/yaml/values.ts';
import { wrongCollection } from './collection-messages.ts';
import type { OutputPath } from './destination.ts';
import { type OutputScalar, reportValue, takesAnyText } from './output-value.ts';
import { bareCollection, outsideEnum, wrongValue } from './rules.ts';
import { type Case, chooseValue, FORMATS, wrongFormat, wrongType } from './scalar-messages.ts';

/** What Go prints for a time that no function has formatted. */
const GO_TIME = '2006-01-02 15:04:05.999999999 +0000 UTC';

export function checkScalar(scalar: OutputScalar): void {
  const { node, path, check } = scalar;
  const isBlock = node.style === 'literal' || node.style === 'folded';
  if (node.value === null || (isBlock && !check.isComplete)) return;
  if (!node.text.includes(HOLE)) checkCase(node, scalar);
  else if (node.style !== 'double' || !takesAnyText(path)) checkPrinted(scalar);
}

/** For a scalar of which an action prints all or some. */
function checkPrinted(scalar: OutputScalar): void {
  const { node, path, check } = scalar;
  const { schema } = path;
  const { render } = check;
  const hole = node.text === HOLE ? render.holeAt(render.text.indexOf(HOLE, node.start)) : undefined;
  // A tag can make anything of a value.
  const isBare = node.style === 'plain' && !render.hasTags;
  if (isBare && hole?.form === 'text' && !checkBare(hole.type, scalar)) return;
  if (schema.type === 'unknown' || (node.style === 'plain' && !isBare)) return;
  const cases = hole && (isBare || schema.type === 'string') ? casesOf(hole, isBare, schema) : [];
  // A use in a branch must not hide one that always fails.
  const variable = hole?.type.variable?.concat(render.pieceAt(node.start)?.block.isInBranch() ? '?' : '');
  if (variable !== undefined && check.reportedVariables.has(variable)) return;
  if (cases.some((one) => !checkCase(one, scalar))) {
    if (variable !== undefined) check.reportedVariables.add(variable);
  } else if (cases.length === 0 || !isBare) checkPartlyKnown(scalar);
}

/** Says whether a value of this type may be printed here with neither quotes nor a function to format it. */
function checkBare(type: Type, scalar: OutputScalar): boolean {
  if (type.type === 'list' && !['list', 'unknown'].includes(scalar.path.schema.type))
    reportValue(wrongValue, scalar, wrongCollection('list', scalar), 'possible');
  else if (isMisprinted(type)) reportValue(bareCollection, scalar, explainMisprint(type, scalar));
  else if (type.optional && copiesTaintValue(scalar))
    reportValue(wrongValue, scalar, explainTaintValue(scalar), 'possible');
  else return true;
  return false;
}

/** Most taints have no value. A template that names the field a second time may well test for it. */
function copiesTaintValue({ node, path, check: { render, code } }: OutputScalar): boolean {
  if (path.field !== 'spec.taints.*.value' || render.pieceAt(node.start)?.source !== 'item') return false;
  spend(code.text.length >> 4);
  return code.text.match(/[."]value\b/g)?.length === 1;
}

function explainTaintValue({ node, check }: OutputScalar): Explanation {
  const action = check.actionOf(node);
  return advised('a taint with no value gets "<no value>" here, which the API server refuses', {
    words: 'write {{ or .value "" | Quote }}',
    fix: action && /^[\w$]*\.value$/.test(action.text) ? replace(action, `or ${action.text} "" | Quote`) : [],
  });
}

/** Whether Go prints it as something other than YAML. A list of one item happens to be right. */
function isMisprinted(type: Type): boolean {
  return type.type === 'map' || (type.type === 'list' && (type.elements?.length ?? 2) > 1);
}

function explainMisprint(type: Type, { node, path: { schema }, check }: OutputScalar): Explanation {
  const isList = type.type === 'list';
  const printed = isList ? '[a b], which YAML reads as one item' : 'map[a:b], which is a string';
  const isSameShape =
    schema.type === 'unknown' || (isCollection(schema) && (schema.type === 'list') === isList);
  const advice =
    schema.type === 'string'
      ? 'print one of its fields'
      : check.pipeThrough('toJson', isSameShape ? node : undefined);
  return advised(`Go prints ${describeType(type)} as ${printed}`, advice);
}

function casesOf({ type, form }: Hole, isBare: boolean, schema: Schema): Case[] {
  if (form !== 'text') return [];
  const read = (text: string): Case['value'] => (isBare ? plainValue(text) : text);
  // A bare text with other characters may be YAML of any shape.
  const candidates = type.candidates?.filter((text) => !isBare || /^\w[\w.+-]*$/.test(text)) ?? [];
  const cases = candidates.map((text): Case => ({ value: read(text), text, certainty: 'possible' }));

  if (type.type === 'bool' && !isBare) return [{ value: 'true', text: 'true', certainty: 'possible' }];
  const isWord = type.type === 'string' && type.isWord === true && isCollection(schema);
  const sample = isWord ? 'a' : sampleOf(type, isBare);
  // A string's sample may be wrong where the real one is right: the layout 2006-1-2 is valid on some days.
  const certainty = certainIf(!type.optional && type.type !== 'string');
  return sample === undefined ? cases : [...cases, { value: read(sample), certainty }];
}

function sampleOf(type: Type, isBare: boolean): string | undefined {
  // Of an enum, the value that YAML would not read as a string is the one to try.
  if (type.type === 'string')
    return (
      type.sample ?? type.values?.find((one) => one !== '' && plainValue(one) !== one) ?? type.values?.at(-1)
    );
  if (type.type === 'time') return GO_TIME;
  if (type.type === 'bool') return 'true';
  return isBare && ['json.Number', 'int', 'int64', 'float64'].includes(type.type) ? '1' : undefined;
}

/** Reports a value that does not fit its field, and says whether it fits. */
function checkCase(one: Case, written: OutputScalar): boolean {
  const { value, text, certainty } = one;
  const { schema, resource } = written.path;
  if (value === null) return true;
  const scalar = certainty === 'possible' ? { ...written, path: { ...written.path, certainty } } : written;
  // A custom resource also takes a time in lower case.
  const isTime = typeof value === 'string' && schema.type === 'string' && schema.format === 'date-time';
  if (!fits(isTime ? value.toUpperCase() : value, schema)) {
    const explain = typeof value === 'string' && schema.type === 'string' ? wrongFormat : wrongType;
    reportValue(wrongValue, scalar, explain(one, scalar));
    return false;
  }
  if (!checkConstraints(one, scalar)) return false;
  // A built-in kind takes an empty string for one that is not set.
  const isUnset = value === '' && !resource?.openApi;
  return text === undefined || typeof value !== 'string' || isUnset || checkWord(value, scalar);
}

/** Says whether a value of the right type passes the API server's validation. */
function checkConstraints({ value, text, certainty }: Case, scalar: OutputScalar): boolean {
  const { path } = scalar;
  // An empty fallback, as in `or .metadata.uid ""`, is mostly there to give a function a string.
  if (value === '' && certainty === 'possible') return true;
  const violated = findViolated(String(value), path.field, path.resource);
  if (violated) {
    // Only a warning: an older API server may lack the field, or check less of it.
    const message = (): string =>
      `${text === undefined ? 'a text such as ' : ''}${describeViolation(String(value), violated)}`;
    reportValue(wrongValue, scalar, { message }, 'possible');
    return false;
  }
  const unmet = text !== undefined && path.definition && unmetBound(value, path.definition);
  if (!unmet) return true;
  const message = `the CRD says that ${printable(path.name)} ${unmet}, so the API server refuses ${show(value)}`;
  reportValue(wrongValue, scalar, { message });
  return false;
}

/** Says whether a string is among the values of its field. */
function checkWord(value: string, scalar: OutputScalar): boolean {
  const { node, path, check } = scalar;
  const { schema } = path;
  if (schema.type !== 'string') return true;
  const { enum: choices, enforcesEnum: refuses, wellKnown } = schema;
  const meant = wellKnown && misspeltName(value, wellKnown);
  if (meant) {
    const message = `Kubernetes does not know ${quote(value)}, though the API server stores it; write ${meant}`;
    reportValue(outsideEnum, scalar, { message, fix: check.rewriteText(node, meant) }, 'possible');
    return false;
  }
  if (!choices || choices.includes(value)) return true;
  const effect = refuses ? 'so the API server refuses it' : 'though the API server stores it';
  const problem = `${quote(value)} is not a value of ${printable(path.name)}, ${effect}`;
  const mayBeStored = !refuses || (!path.resource?.openApi && mayBeNewer(value, choices, path));
  const explanation = advisedLater(problem, () => chooseValue(value, choices, scalar));
  reportValue(outsideEnum, scalar, explanation, mayBeStored ? 'possible' : path.certainty);
  return false;
}

/** A newer Kubernetes may have more values, and the API server checks few of those in a status. */
function mayBeNewer(value: string, choices: readonly string[], path: OutputPath): boolean {
  return path.field.startsWith('status.') || nearest(value, choices) === undefined;
}

/** A scalar with holes in it can be wrong by its quotes, or by the characters around the holes. */
function checkPartlyKnown(scalar: OutputScalar): void {
  const { node, path } = scalar;
  const { schema } = path;
  const [known, shown] = [node.text.replaceAll(HOLE, ''), node.text.replaceAll(HOLE, '...')];
  if (schema.type === 'string') {
    const violated = constraintsOn(path.field, path.resource).find(({ foreign }) => foreign?.test(known));
    if (!violated && !FORMATS[schema.format ?? '']?.foreign.test(known)) return;
    const explanation = violated
      ? { message: () => describeViolation(shown, violated) }
      : wrongFormat({ value: '', text: shown }, scalar);
    reportValue(wrongValue, scalar, explanation, 'possible');
  }
  if (schema.type === 'string' || schema.type === 'int-or-string') return;
  const isPlain = node.style === 'plain';
  const mayFit = isCollection(schema) ? node.text.startsWith(HOLE) : /^[-+.\de_]*$/.test(known);
  if (isPlain && mayFit) return;
  reportValue(wrongValue, scalar, wrongType({ value: '' }, scalar), isPlain ? 'possible' : path.certainty);
}
