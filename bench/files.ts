// `stagedoor check`. Each file is a set of its own, whose Stages are compared.
import fs from 'node:fs';
import path from 'node:path';
import { temporaryFolder } from '../test/support/tether.ts';
import { type Command, reportAgainstRelease } from './commands.ts';
import { numbered, STAGE_YAML } from './objects.ts';
import { figure } from './report.ts';
import { repeats } from './scale.ts';

const FILES = repeats(1000, 3);

export async function files(): Promise<void> {
  reportAgainstRelease('one Stage', checking(1));
  reportAgainstRelease(`${figure(FILES)} Stages in as many files`, checking(FILES), { atMost: 3 });
}

function checking(count: number): Command {
  const folder = temporaryFolder().path;
  for (let number = 0; number < count; number++)
    fs.writeFileSync(path.join(folder, `${number}.yaml`), numbered(STAGE_YAML, number));
  return { args: ['check', folder], summary: new RegExp(`Checked ${count} object.* 0 errors, 0 warnings`) };
}
