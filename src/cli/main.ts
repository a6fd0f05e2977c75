#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { bindEnvironment } from './environment.ts';
import { EXIT, fail, finish, handleOutputErrors } from './exit.ts';

/** Each is loaded only when it is run, or to list them all, so that none pays for another's imports. */
const COMMANDS = new Map<string, () => Promise<{ command: Command }>>([
  ['serve', () => import('./serve.ts')],
  ['certs', () => import('./certs.ts')],
  ['manifests', () => import('./manifests.ts')],
  ['operator', () => import('./operator.ts')],
  ['status', () => import('./status.ts')],
  ['uninstall', () => import('./uninstall.ts')],
  ['check', () => import('./check.ts')],
  ['audit', () => import('./audit.ts')],
  ['simulate', () => import('./simulate.ts')],
  ['test', () => import('./test.ts')],
  ['rules', () => import('./rules.ts')],
  ['schema', () => import('./schema.ts')],
]);

const FOOTER = `
Every flag can also be set in the environment: --cert-dir as STAGEDOOR_CERT_DIR, and so on.
Exit status: 0 fine, 1 something was refused, 2 the command could not do its job.`;

async function main([first = '']: string[]): Promise<void> {
  const program = new Command('stagedoor')
    .description(manifest.description)
    .version(manifest.version)
    .addHelpText('afterAll', FOOTER)
    .hook('preSubcommand', (_, command) => bindEnvironment(command))
    .exitOverride();
  const wanted = COMMANDS.get(first);
  for (const load of wanted ? [wanted] : COMMANDS.values()) {
    program.addCommand((await load()).command.copyInheritedSettings(program));
  }
  await program.parseAsync();
}

handleOutputErrors();
try {
  await main(process.argv.slice(2));
  finish();
} catch (error) {
  // Commander has printed its own message, which may be the help that was asked for.
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.fine : EXIT.failed;
  else fail(error);
}
