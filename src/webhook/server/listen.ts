import type { FastifyInstance } from 'fastify';
import { messageOf, printable } from '../../core/wording.ts';

/** Listens and returns the port, or throws one line that says which flag to change. */
export async function listen(
  app: FastifyInstance,
  host: string,
  port: number,
  flag: string,
): Promise<number> {
  try {
    await app.listen({ host, port });
    const address = app.server.address();
    return typeof address === 'object' && address ? address.port : port;
  } catch (error) {
    const code = error instanceof Error && 'code' in error ? error.code : undefined;
    // A kernel with IPv6 switched off has no "::", but the wish is the same: every address.
    if (host === '::' && code === 'EAFNOSUPPORT') return listen(app, '0.0.0.0', port, flag);
    const reason =
      code === 'EADDRINUSE'
        ? `it is in use; stop what holds it, or choose another with ${flag}`
        : `${messageOf(error)}; check --host and ${flag}`;
    throw new Error(`cannot listen on port ${port} of ${printable(host)}: ${reason}`, { cause: error });
  }
}
