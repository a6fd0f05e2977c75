import type { Command } from 'commander';
import { quote } from '../text/printable.ts';

/** What the kubelet puts into STAGEDOOR_PORT for a Service of our name, unless `enableServiceLinks` is off. */
const SERVICE_LINK = /^tcp:\/\//;

/** Lets STAGEDOOR_<FLAG> stand in for each flag of the command that is not given. */
export function bindEnvironment(command: Command): void {
  for (const option of command.options) {
    const name = `STAGEDOOR_${option.name().toUpperCase().replaceAll('-', '_')}`;
    const value = process.env[name];
    if (!value || SERVICE_LINK.test(value)) continue;
    // Commander would read any value of a switch as "on".
    if (option.required || isOn(name, value)) option.env(name);
  }
}

function isOn(name: string, value: string): boolean {
  if (/^(true|1|yes|on)$/i.test(value)) return true;
  if (/^(false|0|no|off)$/i.test(value)) return false;
  throw new Error(`${name} is ${quote(value)}; set it to true or false`);
}
