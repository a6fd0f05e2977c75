// The catalogue, as `stagedoor rules` prints it.
import { suggestId } from '../../admission/policy-file.ts';
import type { Rule } from '../../core/finding.ts';
import { quote } from '../../core/wording.ts';
import type { DefaultDeclaration } from '../../kinds/default.ts';
import { writeYaml } from '../../languages/yaml/write.ts';
import { catalogue, defaultsCatalogue } from './index.ts';

const WHERE = {
  cluster: 'only with `--cluster`',
  pods: 'only in `stagedoor audit` and `stagedoor check --cluster`',
  update: 'only in the webhook, on an update',
  file: 'only in `stagedoor check`',
  simulate: 'only in `stagedoor simulate`',
  'any-play': 'in `stagedoor simulate`, and as a warning on the Stages of a file or a cluster together',
  'other-stages': 'on the Stages of a file or a cluster together',
  'older-kwok': 'only with `--kwok-version` below 0.8',
};

const ALL_IDS = [...catalogue.keys(), ...defaultsCatalogue.keys()];

export const byId = <Entry extends { id: string }>(entries: ReadonlyMap<string, Entry>): Entry[] =>
  [...entries.values()].sort((a, b) => (a.id < b.id ? -1 : 1));

export function ruleList(): string {
  const width = Math.max(...ALL_IDS.map((id) => id.length));
  const row = (id: string, setting: string, text: string): string =>
    `${id.padEnd(width)}  ${setting.padEnd(5)}  ${text}\n`;
  return [
    row('RULE', 'LEVEL', 'CATCHES'),
    ...byId(catalogue).map(({ id, severity, summary, needs, fixable }) =>
      row(
        id,
        severity,
        [summary, needs && `Runs ${WHERE[needs]}.`, fixable && 'Has a fix.'].filter(Boolean).join(' '),
      ),
    ),
    '\n',
    row('DEFAULT', 'STATE', 'WRITES'),
    ...byId(defaultsCatalogue).map(({ id, on, summary }) => row(id, on ? 'on' : 'off', summary)),
  ].join('');
}

/** The id may be pasted from a finding, with its brackets. */
export function explain(pasted: string): string {
  const id = pasted.replace(/^\[(.*)\]$/, '$1');
  const rule = catalogue.get(id);
  const known = defaultsCatalogue.get(id);
  // A rule and a default may share an id.
  if (rule ?? known) return [rule && ruleText(rule), known && defaultText(known)].filter(Boolean).join('\n');
  throw new Error(`unknown rule ${quote(id)}${suggestId(id, ALL_IDS)}`);
}

function ruleText(rule: Rule): string {
  const indented = (example: Rule['bad']): string => exampleText(example).replace(/^(?=.)/gm, '  ');
  const examples = `Bad:\n${indented(rule.bad)}\nGood:\n${indented(rule.good)}`;
  return `${rule.id} (${levelOf(rule)})\n\n${rule.summary}\n\n${explanationOf(rule)}\n\n${examples}`;
}

function defaultText({ id, on, summary }: DefaultDeclaration): string {
  return `${id} (a default, ${on ? 'on' : 'off'})\n\n${summary}\n`;
}

/** As a user would put it in a file. */
export function exampleText(example: Rule['bad']): string {
  return typeof example === 'string' ? example : writeYaml(example);
}

export function explanationOf({ explanation, fixable }: Rule): string {
  return fixable
    ? `${explanation}\n\n\`stagedoor check --fix\` corrects it where it has only one reading.`
    : explanation;
}

export function levelOf({ severity, needs }: Rule): string {
  return needs ? `${severity}, ${WHERE[needs]}` : severity;
}
