import { freePort } from '../test/support/ports.ts';
import { localCertificates, Running } from '../test/support/stagedoor.ts';
import { eventually } from '../test/support/wait.ts';
import { median, report } from './report.ts';

const STARTS = 9;

export async function startUp(): Promise<void> {
  const certDir = await localCertificates();
  const times: number[] = [];
  while (times.length < STARTS) times.push(await secondsToReady(certDir));
  report('from spawn to /readyz', median(times), 's', { atMost: 0.5 });
}

async function secondsToReady(certDir: string): Promise<number> {
  const probePort = await freePort();
  const started = performance.now();
  const running = new Running(['serve', '--port=0', `--probe-port=${probePort}`, `--cert-dir=${certDir}`]);
  await eventually(async () => (await fetch(`http://127.0.0.1:${probePort}/readyz`)).ok, { interval: 5 });
  const seconds = (performance.now() - started) / 1000;
  await running.stop();
  return seconds;
}
