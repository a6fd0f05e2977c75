import Fastify from 'fastify';
import type { Registry } from 'prom-client';
import { LIMITS } from './limits.ts';
import { listen } from './listen.ts';

interface ProbeOptions {
  host: string;
  port: number;
  registry: Registry;
  /** Why the process is not ready, or nothing if it is. */
  whyUnready(): string | undefined;
}

interface Probes {
  readonly port: number;
  close(): Promise<void>;
}

/** Plain HTTP for the kubelet and Prometheus, neither of which has a client certificate. */
export async function startProbes(options: ProbeOptions): Promise<Probes> {
  const { registry } = options;
  const app = Fastify({
    forceCloseConnections: true,
    requestTimeout: LIMITS.request,
    http: { headersTimeout: LIMITS.headers },
  });
  app.get('/healthz', () => 'ok\n');
  app.get('/readyz', (_, reply) => {
    const reason = options.whyUnready();
    return reply.code(reason === undefined ? 200 : 503).send(`${reason ?? 'ok'}\n`);
  });
  app.get('/metrics', async (_, reply) => reply.type(registry.contentType).send(await registry.metrics()));
  const port = await listen(app, options.host, options.port, '--probe-port');
  return { port, close: () => app.close() };
}
