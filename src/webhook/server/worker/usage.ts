// What the worker process uses, where Linux tells. Elsewhere every figure is 0.
import fs from 'node:fs';

/** A process that runs at all gets some of the CPU in this many milliseconds, even under a tight limit. */
const LONGEST_PAUSE = 500;

/** Linux counts CPU time in hundredths of a second. */
const MS_PER_TICK = 10;

/** Follows a process through one job. */
export class Usage {
  private readonly startedAt = performance.now();
  private readonly cpuAtStart: number;
  private last: { readonly cpu: number; readonly at: number };

  constructor(private readonly pid: number | undefined) {
    this.cpuAtStart = this.cpuMilliseconds();
    this.last = { cpu: this.cpuAtStart, at: this.startedAt };
  }

  /** In bytes. The heap's limit is not enough: JSON.parse keeps its stack outside the heap. */
  privateMemory(): number {
    return Number(/^RssAnon:\s*(\d+)/m.exec(this.read('status'))?.[1] ?? 0) * 1024;
  }

  /**
   * Whether it is past `limit` and either stands still or spins. One that is only starved of CPU does not hang: its
   * successor would need longer still, to start, and so no job would ever finish.
   */
  hangs(limit: number): boolean {
    const [cpu, now] = [this.cpuMilliseconds(), performance.now()];
    if (cpu > this.last.cpu) this.last = { cpu, at: now };
    if (now - this.startedAt < limit) return false;
    return now - this.last.at > LONGEST_PAUSE || cpu - this.cpuAtStart > limit;
  }

  private cpuMilliseconds(): number {
    // Its time in user mode and in the kernel are the 12th and 13th fields after its name.
    const [, user = 0, kernel = 0] = /.*\)(?: \S+){11} (\d+) (\d+)/s.exec(this.read('stat')) ?? [];
    return (Number(user) + Number(kernel)) * MS_PER_TICK;
  }

  private read(file: string): string {
    try {
      return fs.readFileSync(`/proc/${String(this.pid)}/${file}`, 'utf8');
    } catch {
      return '';
    }
  }
}
