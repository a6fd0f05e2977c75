import type { Writable } from 'node:stream';
import tty from 'node:tty';
import { type Logger, pino } from 'pino';
import { treatOutputAsLog } from './exit.ts';

/** How much may wait for a slow reader. Lines past it are lost. */
const MAX_UNREAD_BYTES = 1024 * 1024;

/** JSON lines on standard output. Pino's own destination would retry a full disk or pipe for ever. */
export function createLog(level: string): Logger {
  treatOutputAsLog();
  const output = nonBlockingOutput();
  const write = (line: string): void => {
    if (output.writableLength < MAX_UNREAD_BYTES) output.write(line);
  };
  return pino(
    {
      level,
      base: undefined,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    { write },
  );
}

/**
 * `process.stdout` waits for a terminal that has stopped reading, as after Ctrl-S or in a container with a TTY.
 * Node's other stream for a terminal is a plain socket, which does not.
 */
function nonBlockingOutput(): Writable {
  if (!process.stdout.isTTY || process.platform === 'win32') return process.stdout;
  return new tty.ReadStream(process.stdout.fd, { readable: false, writable: true }).on(
    'error',
    () => undefined,
  );
}
