import { Command } from 'commander';
import { suggestId } from '../admission/policy-file.ts';
import { catalogue, defaultsCatalogue } from '../offline/catalogue/index.ts';
import { defaultText, ruleList, ruleText } from '../offline/catalogue/reference.ts';
import { quote } from '../core/text/printable.ts';

export const command = new Command('rules')
  .summary('list the rules, or explain one')
  .description('Lists every rule and default, or says what one rule catches and why, with examples.')
  .argument('[id]', 'what a finding ends with, such as stage/jq')
  .addHelpText('after', '\nExamples:\n  stagedoor rules\n  stagedoor rules stage/jitter-below-duration')
  .action((id?: string) => void process.stdout.write(id === undefined ? ruleList() : explain(id)));

function explain(pasted: string): string {
  const id = pasted.replace(/^\[(.*)\]$/, '$1');
  const rule = catalogue.get(id);
  const known = defaultsCatalogue.get(id);
  // A rule and a default may share an id.
  if (rule ?? known) return [rule && ruleText(rule), known && defaultText(known)].filter(Boolean).join('\n');
  throw new Error(
    `unknown rule ${quote(id)}${suggestId(id, [...catalogue.keys(), ...defaultsCatalogue.keys()])}`,
  );
}
