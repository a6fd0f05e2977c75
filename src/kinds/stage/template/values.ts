// The scalars of the output, against the type, format and enum of their fields.
import { advised, advisedLater } from '../../../core/advice.ts';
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
import { type Hole, HOLE } from '../../../languages/template/types/printed.ts';
import { describeType, type Type } from '../../../languages/template/types/type.ts';
import type { YamlScalar } from '../../../languages/yaml/tree.ts';
import { plainValue } from '../../../languages/yaml/values.ts';
import type { OutputPath } from './destination.ts';
import type { OutputCheck } from './output-check.ts';
import { bareCollection, outsideEnum, wrongValue } from './rules.ts';
import {
  aboutValue,
  type Case,
  chooseValue,
  FORMATS,
  takesAnyText,
  wrongCollection,
  wrongFormat,
  wrongType,
} from './value-messages.ts';

/** What Go prints for a time that no function has formatted. */
const GO_TIME = '2006-01-02 15:04:05.999999999 +0000 UTC';

export function checkScalar(node: YamlScalar, path: OutputPath, check: OutputCheck): void {
  const { schema } = path;
  const isBlock = node.style === 'literal' || node.style === 'folded';
  if (node.value === null || (isBlock && !check.isComplete)) return;
  if (!node.text.includes(HOLE)) return void checkCase(node, node, path, check);
  if (node.style === 'double' && takesAnyText(path)) return;
  const { render } = check;
  const hole = node.text === HOLE ? render.holeAt(render.text.indexOf(HOLE, node.start)) : undefined;
  // A tag can make anything of a value.
  const isBare = node.style === 'plain' && !render.hasTags;
  const bare = isBare && hole?.form === 'text' ? hole.type : undefined;
  if (bare?.type === 'list' && !['list', 'unknown'].includes(schema.type)) {
    check.report(wrongValue, {
      ...aboutValue(node, path),
      certainty: 'possible',
      ...wrongCollection(bare, node, path, check),
    });
    return;
  }
  if (bare && isMisprinted(bare)) {
    const printed =
      bare.type === 'list' ? '[a b], which YAML reads as one item' : 'map[a:b], which is a string';
    const isSameShape =
      schema.type === 'unknown' ||
      (isCollection(schema) && (schema.type === 'list') === (bare.type === 'list'));
    const advice =
      schema.type === 'string'
        ? 'print one of its fields'
        : check.pipeThrough('toJson', isSameShape ? node : undefined);
    check.report(bareCollection, {
      ...aboutValue(node, path),
      ...advised(`Go prints ${describeType(bare)} as ${printed}`, advice),
    });
    return;
  }
  if (bare?.optional && copiesTaintValue(node, path, check)) {
    const action = check.actionOf(node);
    const fix =
      action && /^[\w$]*\.value$/.test(action.text) ? replace(action, `or ${action.text} "" | Quote`) : [];
    const message =
      'a taint with no value gets "<no value>" here, which the API server refuses; write {{ or .value "" | Quote }}';
    check.report(wrongValue, { ...aboutValue(node, path), certainty: 'possible', message, fix });
    return;
  }
  if (schema.type === 'unknown' || (node.style === 'plain' && !isBare)) return;
  const cases = hole && (isBare || schema.type === 'string') ? casesOf(hole, isBare, schema) : [];
  // A use in a branch must not hide one that always fails.
  const variable = hole?.type.variable?.concat(render.pieceAt(node.start)?.block.isInBranch() ? '?' : '');
  if (variable !== undefined && check.reportedVariables.has(variable)) return;
  if (cases.some((one) => !checkCase(one, node, path, check)))
    return void check.reportedVariables.add(variable);
  if (cases.length === 0 || !isBare) checkPartlyKnown(node, path, check);
}

/** Most taints have no value. A template that names the field a second time may well test for it. */
function copiesTaintValue(node: YamlScalar, { field }: OutputPath, { render, code }: OutputCheck): boolean {
  if (field !== 'spec.taints.*.value' || render.pieceAt(node.start)?.source !== 'item') return false;
  spend(code.text.length >> 4);
  return code.text.match(/[."]value\b/g)?.length === 1;
}

/** Whether Go prints it as something other than YAML. A list of one item happens to be right. */
function isMisprinted(type: Type): boolean {
  return type.type === 'map' || (type.type === 'list' && (type.elements?.length ?? 2) > 1);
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
function checkCase(one: Case, node: YamlScalar, path: OutputPath, check: OutputCheck): boolean {
  const { value, text } = one;
  const { schema } = path;
  if (value === null) return true;
  const certainty = one.certainty === 'possible' ? one.certainty : path.certainty;
  const format = 'format' in schema ? schema.format : undefined;
  // A custom resource also takes a time in lower case.
  const normal = format === 'date-time' && typeof value === 'string' ? value.toUpperCase() : value;
  if (!fits(normal, schema)) {
    const isFormat = typeof value === 'string' && schema.type === 'string';
    const explain = isFormat ? wrongFormat : wrongType;
    check.report(wrongValue, { ...aboutValue(node, path), certainty, ...explain(one, node, path, check) });
    return false;
  }
  if (!checkConstraints(one, node, { ...path, certainty }, check)) return false;
  return (
    text === undefined ||
    typeof value !== 'string' ||
    // A built-in kind takes an empty string for one that is not set.
    (value === '' && !path.resource?.openApi) ||
    checkWord(value, node, { ...path, certainty }, check)
  );
}

/** Says whether a value of the right type passes the API server's validation. */
function checkConstraints(one: Case, node: YamlScalar, path: OutputPath, check: OutputCheck): boolean {
  const { value, text } = one;
  // An empty fallback, as in `or .metadata.uid ""`, is mostly there to give a function a string.
  if (value === '' && one.certainty === 'possible') return true;
  const violated = findViolated(String(value), path.field, path.resource);
  if (violated) {
    // Only a warning: an older API server may lack the field, or check less of it.
    const message = (): string =>
      `${text === undefined ? 'a text such as ' : ''}${describeViolation(String(value), violated)}`;
    check.report(wrongValue, { ...aboutValue(node, path), certainty: 'possible', message });
    return false;
  }
  const unmet = text !== undefined && path.definition && unmetBound(value, path.definition);
  if (!unmet) return true;
  const message = `the CRD says that ${printable(path.name)} ${unmet}, so the API server refuses ${show(value)}`;
  check.report(wrongValue, { ...aboutValue(node, path), message });
  return false;
}

/** Says whether a string is among the values of its field. */
function checkWord(value: string, node: YamlScalar, path: OutputPath, check: OutputCheck): boolean {
  const { schema } = path;
  if (schema.type !== 'string') return true;
  const { enum: choices, enforcesEnum: refuses, wellKnown } = schema;
  const meant = wellKnown && misspeltName(value, wellKnown);
  if (meant) {
    const message = `Kubernetes does not know ${quote(value)}, though the API server stores it; write ${meant}`;
    check.report(outsideEnum, {
      ...aboutValue(node, path),
      certainty: 'possible',
      message,
      fix: check.rewriteText(node, meant),
    });
    return false;
  }
  if (!choices || choices.includes(value)) return true;
  const effect = refuses ? 'so the API server refuses it' : 'though the API server stores it';
  const problem = `${quote(value)} is not a value of ${printable(path.name)}, ${effect}`;
  const mayBeStored = !refuses || (!path.resource?.openApi && mayBeNewer(value, choices, path));
  const certainty = mayBeStored ? 'possible' : path.certainty;
  check.report(outsideEnum, {
    ...aboutValue(node, path),
    certainty,
    ...advisedLater(problem, () => chooseValue(value, choices, node, check)),
  });
  return false;
}

/** A newer Kubernetes may have more values, and the API server checks few of those in a status. */
function mayBeNewer(value: string, choices: readonly string[], path: OutputPath): boolean {
  return path.field.startsWith('status.') || nearest(value, choices) === undefined;
}

/** A scalar with holes in it can be wrong by its quotes, or by the characters around the holes. */
function checkPartlyKnown(node: YamlScalar, path: OutputPath, check: OutputCheck): void {
  const { schema } = path;
  const [known, shown] = [node.text.replaceAll(HOLE, ''), node.text.replaceAll(HOLE, '...')];
  if (schema.type === 'string') {
    const violated = constraintsOn(path.field, path.resource).find(({ foreign }) => foreign?.test(known));
    if (!violated && !FORMATS[schema.format ?? '']?.foreign.test(known)) return;
    const explanation = violated
      ? { message: () => describeViolation(shown, violated) }
      : wrongFormat({ value: '', text: shown }, node, path, check);
    check.report(wrongValue, { ...aboutValue(node, path), certainty: 'possible', ...explanation });
  }
  if (schema.type === 'string' || schema.type === 'int-or-string') return;
  const isPlain = node.style === 'plain';
  const mayFit = isCollection(schema) ? node.text.startsWith(HOLE) : /^[-+.\de_]*$/.test(known);
  if (isPlain && mayFit) return;
  const certainty = isPlain ? 'possible' : path.certainty;
  check.report(wrongValue, {
    ...aboutValue(node, path),
    certainty,
    ...wrongType({ value: '' }, node, path, check),
  });
}
