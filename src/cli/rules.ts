import { Command } from 'commander';
import { explain, ruleList } from '../offline/catalogue/reference.ts';

export const command = new Command('rules')
  .summary('list the rules, or explain one')
  .description('Lists every rule and default, or says what one rule catches and why, with examples.')
  .argument('[id]', 'what a finding ends with, such as stage/jq')
  .addHelpText('after', '\nExamples:\n  stagedoor rules\n  stagedoor rules stage/jitter-below-duration')
  .action((id?: string) => void process.stdout.write(id === undefined ? ruleList() : explain(id)));
