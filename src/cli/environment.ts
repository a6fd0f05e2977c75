import type { Command, Option } from 'commander';
import { messageOf } from '../text/phrases.ts';
import { quote } from '../text/printable.ts';

/** What the kubelet puts into STAGEDOOR_PORT for a Service of our name, unless `enableServiceLinks` is off. */
const SERVICE_LINK = /^tcp:\/\//;

/**
 * Lets STAGEDOOR_<FLAG> stand in for each flag of the command. Commander's own `env` would read any value
 * of a switch as "on", `false` included.
 */
export function bindEnvironment(command: Command): void {
  for (const option of command.options) {
    const name = `STAGEDOOR_${option.name().toUpperCase().replaceAll('-', '_')}`;
    const text = process.env[name];
    if (!text || SERVICE_LINK.test(text)) continue;
    try {
      if (option.required)
        command.setOptionValueWithSource(option.attributeName(), parsed(option, text), 'env');
      else if (isOn(text)) command.setOptionValueWithSource(option.attributeName(), !option.negate, 'env');
    } catch (error) {
      throw new Error(`${name} is ${quote(text)}, which is invalid. ${messageOf(error)}`, { cause: error });
    }
  }
}

function parsed(option: Option, text: string): unknown {
  return option.parseArg ? option.parseArg<unknown>(text, undefined) : text;
}

function isOn(text: string): boolean {
  if (/^(true|1|yes|on)$/i.test(text)) return true;
  if (/^(false|0|no|off)$/i.test(text)) return false;
  throw new Error('Set it to true or false.');
}
