// Writes a report to one stream, and its notices and progress to another.
import { once } from 'node:events';
import type { Writable } from 'node:stream';
import { printable } from '../../core/wording.ts';
import type { Outcome } from '../outcome.ts';
import { type Format, Summary } from './format.ts';

export class Printer {
  private isProgressShown = false;

  /** To show progress, `stderr` must be a terminal that can erase a line. */
  constructor(
    private readonly stdout: Writable,
    private readonly stderr: Writable,
    private readonly showsProgress = false,
  ) {}

  /** Prints each outcome as it comes. */
  async report(outcomes: AsyncIterable<Outcome> | Iterable<Outcome>, format: Format): Promise<Summary> {
    const summary = new Summary();
    await this.write(format.opening);
    let listed = 0;
    for await (const outcome of outcomes) {
      summary.add(outcome);
      if (outcome.type === 'finding') await this.write(format.finding(outcome, listed++ === 0));
      else if ('message' in outcome) {
        const label = outcome.type === 'note' ? 'note' : 'error';
        await this.write(`${label}: ${printable(outcome.message, 4000)}\n`, this.stderr);
      }
    }
    await this.write(format.closing(summary));
    return summary;
  }

  /** Waits for a slow reader, so that output does not fill the memory. A reader that has gone is no error. */
  async write(text: string, stream = this.stdout): Promise<void> {
    this.clearProgress();
    if (!stream.write(text) && stream.writableNeedDrain) await once(stream, 'drain').catch(() => undefined);
  }

  /** Shows one line, which the next output replaces. */
  progress(text: string): void {
    if (!this.showsProgress) return;
    this.clearProgress();
    this.stderr.write(text);
    this.isProgressShown = true;
  }

  private clearProgress(): void {
    if (this.isProgressShown) this.stderr.write('\r\x1b[K');
    this.isProgressShown = false;
  }
}
