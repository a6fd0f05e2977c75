import { Argument, Command } from 'commander';
import { editorSchema, SCHEMA_NAMES } from '../install/json-schema.ts';

const EXAMPLES = `
Examples:
  stagedoor schema > stagedoor.schema.json
  stagedoor schema policy > policy.schema.json

Then put this line at the top of a YAML document:
  # yaml-language-server: $schema=stagedoor.schema.json`;

export const command = new Command('schema')
  .summary('print a JSON Schema for editors')
  .description('Prints a JSON Schema of Stages, StageTests, hooks and Nodes, or of a file of settings.')
  .addArgument(new Argument('[name]', 'what it describes').choices(SCHEMA_NAMES).default('manifests'))
  .addHelpText('after', EXAMPLES)
  .action((name: string) => void process.stdout.write(`${JSON.stringify(editorSchema(name), null, 2)}\n`));
