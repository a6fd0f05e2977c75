import { randomInt } from 'node:crypto';
import net from 'node:net';

const handedOut = new Set<number>();

/**
 * A free port on loopback. It lies below the range that the kernel gives to outgoing connections,
 * so none of those takes it before a server listens, or while that server restarts.
 */
export async function freePort(): Promise<number> {
  while (true) {
    const port = randomInt(12_000, 32_000);
    if (handedOut.has(port)) continue;
    handedOut.add(port);
    if (await isFree(port)) return port;
  }
}

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = net.createServer().once('error', () => resolve(false));
    server.listen(port, '127.0.0.1', () => server.close(() => resolve(true)));
  });
}
