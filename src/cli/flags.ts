// Flags and kinds of value that several commands share.
import { InvalidArgumentError, Option } from 'commander';
import { dnsLabel } from '../core/names.ts';
import { DEFAULT_NAMESPACE } from '../install/settings.ts';
import { fits } from '../kubernetes/schema/value.ts';
import { LOG_LEVELS, SERVE_DEFAULTS } from '../webhook/defaults.ts';

export function port(value: string): number {
  if (!/^\d{1,5}$/.test(value) || Number(value) > 65_535)
    throw new InvalidArgumentError('Give a port, 0 to 65535.');
  return Number(value);
}

export function seconds(value: string): number {
  if (!/^\d{1,10}(\.\d+)?$/.test(value))
    throw new InvalidArgumentError('Give a number of seconds, with no unit.');
  return Number(value);
}

export function countUpTo(most: number): (value: string) => number {
  return (value) => {
    if (/^[1-9]\d*$/.test(value) && Number(value) <= most) return Number(value);
    throw new InvalidArgumentError(`Give a number from 1 to ${most}.`);
  };
}

/** For a flag that may be repeated. Commas separate values too, since a variable can be set only once. */
export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',').map((part) => part.trim())];
}

export function certDirFlag(): Option {
  return new Option('--cert-dir <dir>', 'the folder of the certificate files').default(
    SERVE_DEFAULTS.certDir,
  );
}

export function namespaceFlag(): Option {
  return foundNamespaceFlag('the namespace of the installation').default(DEFAULT_NAMESPACE);
}

/** It has no default, for the commands that look for an installation. */
export function foundNamespaceFlag(description: string): Option {
  return new Option('--namespace <name>', description).argParser((name) => {
    if (!dnsLabel.accepts(name)) throw new InvalidArgumentError(`It is no namespace; ${dnsLabel.advice}.`);
    return name;
  });
}

export function nowFlag(): Option {
  return new Option('--now <time>', 'where the virtual clock starts, such as 2026-01-01T00:00:00Z').argParser(
    (time) => {
      if (!fits(time, { type: 'string', format: 'date-time' }))
        throw new InvalidArgumentError('Give a time such as 2026-01-01T00:00:00Z.');
      return Date.parse(time);
    },
  );
}

export function logLevelFlag(): Option {
  return new Option('--log-level <level>', 'the least severe lines to log')
    .choices(LOG_LEVELS)
    .default(SERVE_DEFAULTS.logLevel);
}

export function probePortFlag(): Option {
  return new Option('--probe-port <port>', 'plain HTTP: /healthz, /readyz and /metrics')
    .default(SERVE_DEFAULTS.probePort)
    .argParser(port);
}

export function hostFlag(): Option {
  return new Option('--host <address>', 'the address to listen on; "::" is every one').default('127.0.0.1');
}
