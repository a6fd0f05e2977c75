import type { Command, Option } from 'commander';
import { messageOf } from '../text/phrases.ts';
import { quote } from '../text/printable.ts';

/** What the kubelet puts into STAGEDOOR_PORT for a Service of our name, unless `enableServiceLinks` is off. */
const SERVICE_LINK = /^tcp:\/\//;

/** Lets STAGEDOOR_<FLAG> stand in for each flag of the command that is not given. */
export function bindEnvironment(command: Command): void {
  for (const option of command.options) {
    const name = `STAGEDOOR_${option.name().toUpperCase().replaceAll('-', '_')}`;
    const text = process.env[name];
    if (!text || SERVICE_LINK.test(text)) continue;
    try {
      if (setsOption(option, text)) option.env(name);
    } catch (error) {
      command.hook('preAction', () => {
        if (command.getOptionValueSource(option.attributeName()) === 'cli') return;
        throw new Error(`${name} is ${quote(text)}, which is invalid. ${messageOf(error)}`, { cause: error });
      });
    }
  }
}

/** Throws if the text is invalid. Commander would read any value of a switch as "on", `false` included. */
function setsOption(option: Option, text: string): boolean {
  option.parseArg?.(text, undefined);
  return option.required || isOn(text);
}

function isOn(text: string): boolean {
  if (/^(true|1|yes|on)$/i.test(text)) return true;
  if (/^(false|0|no|off)$/i.test(text)) return false;
  throw new Error('Set it to true or false.');
}
