import { once } from 'node:events';
import net from 'node:net';
import { freePort } from '../test/support/ports.ts';
import { BIN, localCertificates, Running } from '../test/support/stagedoor.ts';
import { eventually } from '../test/support/wait.ts';
import { median, report } from './report.ts';
import { FLOOR } from './rivals.ts';

const STARTS = 9;

export async function startUp(): Promise<void> {
  const certDir = await localCertificates();
  const flags = ['serve', '--probe-port=0', `--cert-dir=${certDir}`];
  const rounds: { ours: number; floor: number }[] = [];
  while (rounds.length < STARTS) {
    rounds.push({
      ours: await secondsToListen(BIN, (port) => [...flags, `--port=${port}`]),
      floor: await secondsToListen(FLOOR, (port) => [certDir, `${port}`]),
    });
  }
  report('from spawn to listening', median(rounds.map(({ ours }) => ours)), 's');
  report('against the floor', median(rounds.map(({ ours, floor }) => ours / floor)), 'x', { atMost: 3.2 });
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
