import { once } from 'node:events';
import net from 'node:net';
import { sleep } from './wait.ts';

/** A TCP relay in front of a local server, to give one client a bad network. */
export interface Relay {
  url: string;
  /** How many connections it has accepted. */
  connections(): number;
  /** Holds back every byte from the server for this long, from now on. */
  lag(milliseconds: number): void;
  /** Holds back everything from the server until the function that it gives is called. */
  pause(): () => void;
  /** The open connections stay open, and carry nothing ever again. */
  silence(): void;
  /** Resets the open connections. */
  reset(): void;
  close(): void;
}

export async function startRelay(serverUrl: string): Promise<Relay> {
  const open = new Set<net.Socket>();
  const silent = new WeakSet<net.Socket>();
  let connections = 0;
  let lag = 0;
  let resumed = Promise.resolve();

  const server = net.createServer({ noDelay: true }, (client) => {
    connections++;
    open.add(client);
    const upstream = net.connect({ host: '127.0.0.1', port: Number(new URL(serverUrl).port), noDelay: true });
    let queue = Promise.resolve();
    const deliver = (action: () => void) => {
      const due = Promise.all([resumed, sleep(lag)]);
      queue = queue.then(() => due).then(() => void (silent.has(client) || action()));
    };
    upstream.on('data', (chunk) => deliver(() => client.write(chunk)));
    upstream.on('close', () => deliver(() => client.end())).on('error', () => {});
    client.on('data', (chunk) => silent.has(client) || upstream.write(chunk)).on('error', () => {});
    client.on('close', () => {
      open.delete(client);
      upstream.destroy();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const reset = () => open.forEach((client) => client.resetAndDestroy());
  return {
    url: `https://127.0.0.1:${(server.address() as net.AddressInfo).port}`,
    connections: () => connections,
    lag: (milliseconds) => void (lag = milliseconds),
    pause() {
      let resume = () => {};
      resumed = new Promise((resolve) => (resume = resolve));
      return resume;
    },
    silence: () => open.forEach((client) => silent.add(client)),
    reset,
    close() {
      reset();
      server.close();
    },
  };
}
