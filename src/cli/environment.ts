import type { Command, Option } from 'commander';
import { messageOf, quote } from '../core/wording.ts';

/** What the kubelet puts into STAGEDOOR_PORT for a Service of our name, unless `enableServiceLinks` is off. */
const SERVICE_LINK = /^tcp:\/\//;

/** Lets STAGEDOOR_<FLAG> stand in for each flag of the command that is not given. */
export function bindEnvironment(command: Command): void {
  for (const option of command.options) {
    const name = `STAGEDOOR_${option.name().toUpperCase().replaceAll('-', '_')}`;
    const text = process.env[name];
    if (!text || SERVICE_LINK.test(text)) continue;
    try {
      standIn(command, option, text);
    } catch (error) {
      command.hook('preAction', () => {
        if (command.getOptionValueSource(option.attributeName()) === 'cli') return;
        throw new Error(`${name} is ${quote(text)}, which is invalid. ${messageOf(error)}`, { cause: error });
      });
    }
  }
}

/** Throws if the text is invalid. Commander's own `env` would read any value of a switch as "on", even `false`. */
function standIn(command: Command, option: Option, text: string): void {
  const key = option.attributeName();
  if (!option.required) {
    command.setOptionValueWithSource(key, isOn(text) !== option.negate, 'env');
    return;
  }
  const parse: (text: string, earlier: unknown) => unknown = option.parseArg?.bind(option) ?? String;
  command.setOptionValueWithSource(key, parse(text, undefined), 'env');
  // A flag that may be repeated starts afresh, instead of adding to its variable.
  option.argParser<unknown>((value, earlier) =>
    parse(value, command.getOptionValueSource(key) === 'env' ? undefined : earlier),
  );
}

function isOn(text: string): boolean {
  if (/^(true|1|yes|on)$/i.test(text)) return true;
  if (/^(false|0|no|off)$/i.test(text)) return false;
  throw new Error('Set it to true or false.');
}
