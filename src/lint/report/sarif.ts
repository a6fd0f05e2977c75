// The report for code scanning: SARIF 2.1.0.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { catalogue } from '../../catalogue/index.ts';
import type { Rule } from '../../findings/rule.ts';
import type { Remark } from '../outcome.ts';
import { type Format, jsonItem, nameOf, sentenceOf } from './format.ts';
import type { Summary } from './summary.ts';

const SCHEMA = 'https://json.schemastore.org/sarif-2.1.0.json';

export function sarifFormat(version: string): Format {
  const tool = { driver: { name: 'stagedoor', version, rules: [...catalogue.values()].map(descriptorOf) } };
  return {
    opening: `{"$schema":"${SCHEMA}","version":"2.1.0","runs":[{"tool":${JSON.stringify(tool)},"columnKind":"utf16CodeUnits","results":[`,
    finding: (remark, isFirst) => jsonItem(resultOf(remark), isFirst),
    closing: (summary) => `\n],"invocations":[${JSON.stringify(invocationOf(summary))}]}]}\n`,
  };
}

function descriptorOf({ id, severity, summary, explanation }: Rule): object {
  return {
    id,
    shortDescription: { text: summary },
    fullDescription: { text: explanation },
    help: { text: `${explanation} For an example, run "stagedoor rules ${id}".` },
    defaultConfiguration: { level: severity === 'deny' ? 'error' : 'warning' },
  };
}

function resultOf(remark: Remark): object {
  const { level, finding, object, location } = remark;
  const physicalLocation = location && {
    artifactLocation: { uri: uriOf(location.file) },
    region: { startLine: location.line, startColumn: location.column },
  };
  const logicalLocations = object && [{ fullyQualifiedName: nameOf(object), kind: 'resource' }];
  return {
    ruleId: finding.rule.id,
    level,
    message: { text: sentenceOf(remark) },
    locations: [{ physicalLocation, logicalLocations }],
  };
}

/** Relative where it can be, since code scanning matches it with the files of a repository. */
function uriOf(file: string): string {
  const steps = path.relative('.', file).split(path.sep);
  const isOutside = steps[0] === '..' || path.isAbsolute(steps.join(path.sep));
  return isOutside ? pathToFileURL(file).href : steps.map(encodeURIComponent).join('/');
}

function invocationOf({ failures, notes, ...summary }: Summary): object {
  return {
    executionSuccessful: failures.length === 0,
    toolExecutionNotifications: [
      ...failures.map((text) => ({ level: 'error', message: { text } })),
      ...notes.map((text) => ({ level: 'note', message: { text } })),
    ],
    properties: summary,
  };
}
