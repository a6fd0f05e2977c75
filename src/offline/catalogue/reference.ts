// The catalogue, as `stagedoor rules` prints it and as docs/rules.md holds it.
import { suggestId } from '../../admission/policy-file.ts';
import type { Rule } from '../../core/rule.ts';
import { quote } from '../../core/text/printable.ts';
import type { DefaultDeclaration } from '../../kinds/default.ts';
import { writeYaml } from '../../languages/yaml/write.ts';
import { catalogue, defaultsCatalogue } from './index.ts';

const WHERE = {
  cluster: 'only with `--cluster`',
  file: 'only in `stagedoor check`',
  simulate: 'only in `stagedoor simulate`',
  'older-kwok': 'only with `--kwok-version` below 0.8',
};

const byId = <Entry extends { id: string }>(entries: ReadonlyMap<string, Entry>): Entry[] =>
  [...entries.values()].sort((a, b) => (a.id < b.id ? -1 : 1));

export function ruleList(): string {
  const width = Math.max(...[...catalogue.keys(), ...defaultsCatalogue.keys()].map((id) => id.length));
  const row = (id: string, setting: string, text: string): string =>
    `${id.padEnd(width)}  ${setting.padEnd(5)}  ${text}\n`;
  return [
    row('RULE', 'LEVEL', 'CATCHES'),
    ...byId(catalogue).map(({ id, severity, summary, needs }) =>
      row(id, severity, needs ? `${summary} Runs ${WHERE[needs]}.` : summary),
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
  throw new Error(
    `unknown rule ${quote(id)}${suggestId(id, [...catalogue.keys(), ...defaultsCatalogue.keys()])}`,
  );
}

function ruleText(rule: Rule): string {
  const indented = (example: Rule['bad']): string => exampleText(example).replace(/^(?=.)/gm, '  ');
  const examples = `Bad:\n${indented(rule.bad)}\nGood:\n${indented(rule.good)}`;
  return `${rule.id} (${levelOf(rule)})\n\n${rule.summary}\n\n${rule.explanation}\n\n${examples}`;
}

function defaultText({ id, on, summary }: DefaultDeclaration): string {
  return `${id} (a default, ${on ? 'on' : 'off'})\n\n${summary}\n`;
}

export function rulesPage(): string {
  const rules = byId(catalogue);
  const defaults = byId(defaultsCatalogue);
  return `<!-- Written by "npm run generate" from the declarations in src/kinds. Edit those. -->

# Rules

A rule at \`deny\` refuses an object that cannot do what it says. A rule at \`warn\` admits one that works, but is probably
not meant. A [policy file](policy.md) changes either, and \`stagedoor rules ID\` prints one rule.

| Rule | Level | Catches |
| --- | --- | --- |
${rules.map((rule) => `| [\`${rule.id}\`](#${rule.id.replace('/', '')}) | ${levelOf(rule)} | ${cell(rule.summary)} |`).join('\n')}

## Defaults

A default only writes down what would happen anyway.

| Default | State | Writes |
| --- | --- | --- |
${defaults.map(({ id, on, summary }) => `| \`${id}\` | ${on ? 'on' : 'off'} | ${cell(summary)} |`).join('\n')}

## Every rule

${rules.map(section).join('\n')}`;
}

function section(rule: Rule): string {
  const fenced = (example: Rule['bad']): string => `\`\`\`yaml\n${exampleText(example)}\`\`\`\n`;
  const examples = `Bad:\n\n${fenced(rule.bad)}\nGood:\n\n${fenced(rule.good)}`;
  return `### ${rule.id}\n\n${rule.summary} Level: ${levelOf(rule)}.\n\n${rule.explanation}\n\n${examples}`;
}

/** As a user would put it in a file. */
export function exampleText(example: Rule['bad']): string {
  return typeof example === 'string' ? example : writeYaml(example);
}

function levelOf({ severity, needs }: Rule): string {
  return needs ? `${severity}, ${WHERE[needs]}` : severity;
}

function cell(text: string): string {
  return text.replaceAll('|', '\\|');
}
