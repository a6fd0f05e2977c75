import { once } from 'node:events';
import http from 'node:http';
import net from 'node:net';
import type { Duplex } from 'node:stream';

/**
 * Stubs kube-proxy. The API server's egress selector sends each connection to a Service through this
 * proxy, which hands it to the next of the loopback ports behind that Service. So a manifest's own
 * Service and port work as they stand, with several replicas, and without root.
 */
export class ServiceNetwork {
  readonly #routes = new Map<string, number[]>();
  readonly #clients = new Set<Duplex>();
  readonly #server = http.createServer();
  #turn = 0;

  /** `serviceAt` gives the `namespace/name` of the Service at a `clusterIP:port`. */
  constructor(serviceAt: (address: string) => Promise<string | undefined>) {
    this.#server.on('connect', async (request, client) => {
      this.#track(client);
      const service = await serviceAt(request.url ?? '').catch(() => undefined);
      if (!client.writable) return;
      const ports = this.#routes.get(service ?? '') ?? [];
      if (ports.length === 0) client.resume().end('HTTP/1.1 503 no endpoints for the Service\r\n\r\n');
      else this.#join(client, ports[this.#turn++ % ports.length]);
    });
  }

  /** Listens on a Unix socket, and gives the API server's EgressSelectorConfiguration for it. */
  async listen(socket: string): Promise<object> {
    await once(this.#server.listen(socket), 'listening');
    const connection = { proxyProtocol: 'HTTPConnect', transport: { uds: { udsName: socket } } };
    return {
      apiVersion: 'apiserver.k8s.io/v1beta1',
      kind: 'EgressSelectorConfiguration',
      egressSelections: [{ name: 'cluster', connection }],
    };
  }

  /** Sets the ports behind a Service. As with kube-proxy, open connections stay where they are. */
  route(namespace: string, name: string, ports: number[]): void {
    this.#routes.set(`${namespace}/${name}`, ports);
  }

  /**
   * Ends the open connections, so that the API server's next call needs a new TLS handshake. It waits for
   * the API server to close its side too, since a call on a dead connection is not retried.
   */
  async dropConnections(): Promise<void> {
    const closing = [...this.#clients].map((client) => new Promise((closed) => client.once('close', closed)));
    for (const client of this.#clients) client.unpipe().resume().end();
    await Promise.all(closing);
  }

  close(): void {
    for (const client of this.#clients) client.destroy();
    this.#server.close();
  }

  #join(client: Duplex, port: number): void {
    const backend = net.connect({ port, host: '127.0.0.1', noDelay: true }, () => {
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(backend).pipe(client);
    });
    backend.on('error', () => backend.destroy());
    // A socket that nobody reads never sees the other side's end.
    backend.on('close', () => client.unpipe().resume().end());
    client.on('close', () => backend.destroy());
  }

  #track(client: Duplex): void {
    this.#clients.add(client);
    client.on('error', () => client.destroy()).on('close', () => this.#clients.delete(client));
  }
}
