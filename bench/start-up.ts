import { once } from 'node:events';
import net from 'node:net';
import { freePort } from '../test/support/ports.ts';
import { releasedCommand } from '../test/support/released.ts';
import { BIN, localCertificates, Running } from '../test/support/stagedoor.ts';
import { eventually } from '../test/support/wait.ts';
import { median, report } from './report.ts';
import { FLOOR } from './rivals.ts';
import { repeats } from './scale.ts';

const STARTS = repeats(9);

export async function startUp(): Promise<void> {
  const certDir = await localCertificates();
  const serving = (port: number) => [
    'serve',
    '--host=127.0.0.1',
    `--port=${port}`,
    '--probe-port=0',
    `--cert-dir=${certDir}`,
  ];
  const rounds: { ours: number; release: number; floor: number }[] = [];
  while (rounds.length < STARTS) {
    rounds.push({
      ours: await secondsToListen(BIN, serving),
      release: await secondsToListen(releasedCommand(), serving),
      floor: await secondsToListen(FLOOR, (port) => [certDir, `${port}`]),
    });
  }
  report('from spawn to listening', median(rounds.map(({ ours }) => ours)), 's');
  for (const rival of ['release', 'floor'] as const)
    report(`  against the ${rival}`, median(rounds.map((round) => round.ours / round[rival])), 'x');
}

async function secondsToListen(bin: string, args: (port: number) => string[]): Promise<number> {
  const port = await freePort();
  const started = performance.now();
  const running = new Running(args(port), {}, bin);
  const connect = async () => {
    const socket = net.connect(port, '127.0.0.1');
    await once(socket, 'connect');
    socket.destroy();
  };
  await eventually(connect, { interval: 5 });
  const seconds = (performance.now() - started) / 1000;
  await running.stop();
  return seconds;
}
