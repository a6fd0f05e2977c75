// How a command ends: its status, and what becomes of output that cannot be written.
import { messageOf, printable } from '../core/wording.ts';
import type { Summary } from '../offline/report/format.ts';

/** A command sets `refused` itself. For `failed` it throws an Error, whose message is all that the user sees. */
export const EXIT = { fine: 0, refused: 1, failed: 2 } as const;

/** The status after a report. `simulate` adds how many runs are unknown, and how many were not as expected. */
export function exitStatus(
  { failures, errors, warnings }: Summary,
  { strict = false }: { strict?: boolean },
  { unknown, unexpected } = { unknown: 0, unexpected: 0 },
): number {
  if (failures.length + unknown > 0) return EXIT.failed;
  return errors + unexpected > 0 || (strict && warnings > 0) ? EXIT.refused : EXIT.fine;
}

/** How long a finished command waits for someone to read the end of its log. */
const LAST_LINES_MS = 1000;

let isOutputALog = false;

/** From now on, standard output may lose lines, and neither stops the command nor holds up its end. */
export function treatOutputAsLog(): void {
  isOutputALog = true;
}

export function handleOutputErrors(): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader that has had enough, such as `head`, is no failure.
    if (!isOutputALog && error.code !== 'EPIPE') fail(`cannot write the output: ${error.message}`);
  });
  // There is nowhere left to report this one.
  process.stderr.on('error', () => undefined);
}

export function finish(): void {
  if (isOutputALog) setTimeout(() => process.exit(), LAST_LINES_MS).unref();
}

/** Exits at once, since a command that failed half-way may have left a server or a watch running. */
export function fail(error: unknown): never {
  const lines = messageOf(error).split('\n');
  process.stderr.write(`error: ${lines.map((line) => printable(line, 2000)).join('\n')}\n`);
  process.exit(EXIT.failed);
}
