// The report for code scanning: SARIF 2.1.0.
import { createHash } from 'node:crypto';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Rule } from '../../core/finding.ts';
import { STANDARD_INPUT } from '../input/files.ts';
import type { ReportedFinding } from '../outcome.ts';
import { type Format, jsonItem, jsonText, nameOf, sentenceOf, type Summary } from './format.ts';

const SCHEMA = 'https://json.schemastore.org/sarif-2.1.0.json';

export function sarifFormat(version: string, rules: Iterable<Rule>): Format {
  const tool = { driver: { name: 'stagedoor', version, rules: Array.from(rules, descriptorOf) } };
  return {
    opening: `{"$schema":"${SCHEMA}","version":"2.1.0","runs":[{"tool":${jsonText(tool)},"columnKind":"utf16CodeUnits","results":[`,
    finding: (reported, isFirst) => jsonItem(resultOf(reported), isFirst),
    closing: (summary) => `\n],"invocations":[${jsonText(invocationOf(summary))}]}]}\n`,
  };
}

function descriptorOf({ id, severity, summary, explanation }: Rule): object {
  return {
    id,
    shortDescription: { text: summary },
    // GitHub takes no more.
    fullDescription: { text: explanation.slice(0, 1024) },
    help: { text: `${explanation} For an example, run "stagedoor rules ${id}".` },
    defaultConfiguration: { level: severity === 'deny' ? 'error' : 'warning' },
  };
}

function resultOf(reported: ReportedFinding): object {
  const { level, finding, object, location } = reported;
  const { line = 1, column = 1 } = location ?? {};
  const file = location?.file === STANDARD_INPUT ? undefined : location?.file;
  const text = sentenceOf(reported);
  const physicalLocation = {
    artifactLocation: { uri: file === undefined ? standInUri(reported) : uriOf(file) },
    region: { startLine: line, startColumn: column, endLine: line, endColumn: column + 1 },
  };
  const name = object && nameOf(object);
  // GitHub tells one alert from another by the text of its line, which it can read only from a file.
  const hash = (): string => createHash('sha256').update(`${finding.rule.id} ${name} ${text}`).digest('hex');
  return {
    ruleId: finding.rule.id,
    level,
    message: { text },
    locations: [
      { physicalLocation, logicalLocations: name && [{ fullyQualifiedName: name, kind: 'resource' }] },
    ],
    partialFingerprints: file === undefined ? { primaryLocationLineHash: hash() } : undefined,
  };
}

/** GitHub refuses a result that names no file, but the file need not exist. */
function standInUri({ object, location }: ReportedFinding): string {
  if (location) return 'stdin';
  return ['cluster', object?.kind, object?.namespace, object?.name]
    .flatMap((step) => (step ? encodeURIComponent(step) : []))
    .join('/');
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
