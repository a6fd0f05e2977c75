// The catalogue, as docs/rules.md holds it.
import type { Rule } from '../../src/core/finding.ts';
import { catalogue, defaultsCatalogue } from '../../src/offline/catalogue/index.ts';
import { byId, exampleText, explanationOf, levelOf } from '../../src/offline/catalogue/reference.ts';

export function rulesPage(): string {
  const rules = byId(catalogue);
  const defaults = byId(defaultsCatalogue);
  return `<!-- Written by "npm run generate" from the declarations in src/kinds. Edit those. -->

# Rules

A rule at \`deny\` refuses an object that cannot do what it says. A rule at \`warn\` admits one that works, but is probably
not meant. A [policy file](policy.md) changes either, and \`stagedoor rules ID\` prints one rule. For a rule with a fix,
[\`check --fix\`](fixing.md) corrects the findings that have only one reading.

| Rule | Level | Fix | Catches |
| --- | --- | --- | --- |
${rules.map((rule) => `| [\`${rule.id}\`](#${rule.id.replace('/', '')}) | ${levelOf(rule)} | ${rule.fixable ? 'yes' : ''} | ${cell(rule.summary)} |`).join('\n')}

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
  return `### ${rule.id}\n\n${rule.summary} Level: ${levelOf(rule)}.\n\n${explanationOf(rule)}\n\n${examples}`;
}

function cell(text: string): string {
  return text.replaceAll('|', '\\|');
}
