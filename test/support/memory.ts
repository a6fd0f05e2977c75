// A process's resident memory, as Linux counts it.
import fs from 'node:fs';
import type { Running } from './stagedoor.ts';

export const peakMegabytes = ({ child }: Running): number => megabytes(child.pid, 'VmHWM');

export const residentMegabytes = ({ child }: Running): number => megabytes(child.pid, 'VmRSS');

/**
 * Samples a server together with its worker, until the function that it returns is asked for the peak. The two
 * share Node's own code, which counts once.
 */
export function watchMemory(running: Running): () => number {
  const { pid } = running.child;
  let peak = 0;
  const sampling = setInterval(() => {
    const workers = procFile(`${pid}/task/${pid}/children`).split(' ').filter(Boolean);
    const total = workers.reduce(
      (sum, worker) => sum + megabytes(worker, 'RssAnon'),
      residentMegabytes(running),
    );
    peak = Math.max(peak, total);
  }, 5).unref();
  return () => {
    clearInterval(sampling);
    return Math.max(peak, peakMegabytes(running));
  };
}

function megabytes(pid: unknown, field: string): number {
  return (Number(new RegExp(`${field}:\\s*(\\d+)`).exec(procFile(`${pid}/status`))?.[1] ?? 0) * 1024) / 1e6;
}

/** Empty for a process that has just ended. */
function procFile(name: string): string {
  try {
    return fs.readFileSync(`/proc/${name}`, 'utf8');
  } catch (error) {
    if (process.platform !== 'linux') throw error;
    return '';
  }
}
