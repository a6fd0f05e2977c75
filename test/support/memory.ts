// A process's resident memory, as Linux counts it.
import fs from 'node:fs';
import type { Running } from './stagedoor.ts';

export const peakMegabytes = (running: Running): number => megabytes(running, 'VmHWM');

export const residentMegabytes = (running: Running): number => megabytes(running, 'VmRSS');

function megabytes({ child }: Running, field: string): number {
  const status = fs.readFileSync(`/proc/${child.pid}/status`, 'utf8');
  return (Number(new RegExp(`${field}:\\s*(\\d+)`).exec(status)?.[1]) * 1024) / 1e6;
}
