import type { Finding } from '../../../findings/finding.ts';
import type { JqCode } from '../../../kwok/code.ts';
import type { Target } from '../../../kwok/target.ts';
import { BUILTINS } from '../../../languages/jq/builtins.ts';
import { compile } from '../../../languages/jq/checker.ts';
import type { Schema } from '../../../schema/schema.ts';
import { knownFields } from '../known-fields.ts';
import { checkExistence } from './existence.ts';
import { reportFaults } from './faults.ts';
import { checkIndexes } from './indexes.ts';
import { checkPaths } from './paths.ts';

/** Whether KWOK can compile a jq program, and then whether it can mean what it seems to. */
export function checkJq(code: JqCode, target: Target): Iterable<Finding> {
  const compiled = compile(code.text, BUILTINS);
  if (!compiled.ok) return reportFaults(code, compiled.problems);
  const { body } = compiled.tree;
  return [
    ...checkPaths(code, body, knownFields(target)),
    ...checkIndexes(code, body),
    ...checkExistence(code, body),
  ];
}

/** Only the rules that depend on the kind's fields, for when a cluster has told us more of them. */
export function checkJqPaths(code: JqCode, fields: Schema): Iterable<Finding> {
  const compiled = compile(code.text, BUILTINS);
  return compiled.ok ? checkPaths(code, compiled.tree.body, fields) : [];
}
