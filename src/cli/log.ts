import { type Logger, pino } from 'pino';
import { treatOutputAsLog } from './exit.ts';

/** How much may wait for a slow reader. Lines past it are lost. */
const MAX_UNREAD_BYTES = 1024 * 1024;

/** JSON lines on standard output. Pino's own destination would retry a full disk or pipe for ever. */
export function createLog(level: string): Logger {
  treatOutputAsLog();
  const write = (line: string): void => {
    if (process.stdout.writableLength < MAX_UNREAD_BYTES) process.stdout.write(line);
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
