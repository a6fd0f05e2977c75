import type { X509Certificate } from 'node:crypto';
import https from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TLSSocket } from 'node:tls';
import Fastify, { type FastifyInstance } from 'fastify';
import type { Logger } from 'pino';
import { SERVE_DEFAULTS, type TlsVersion } from '../defaults.ts';
import type { CertificateEvents, KeyPair } from '../tls/key-pair.ts';
import type { Limits } from './limits.ts';
import { listen } from './listen.ts';
import { logRejection } from './log.ts';
import { addRoutes, answerUnknownRoute, type RouteContext } from './routes.ts';

/** For TLS 1.2: only AEAD ciphers, with forward secrecy. TLS 1.3 has no others. */
const CIPHERS = 'ECDHE+AESGCM:ECDHE+CHACHA20';

export interface WebhookOptions extends Omit<RouteContext, 'notAfter'> {
  /** If set, only clients with a certificate from one of these CAs may call. */
  readonly clientCa?: readonly X509Certificate[] | undefined;
  readonly tlsMinVersion?: TlsVersion;
}

/** The HTTPS server. A certificate source feeds it, and it is ready once it has a pair and listens. */
export class Webhook implements CertificateEvents {
  private readonly limits: Limits;
  private readonly server: https.Server;
  private readonly app: FastifyInstance;
  private notAfter: Date | undefined;
  private draining = false;
  private readonly sockets = new Set<TLSSocket>();

  constructor(private readonly options: WebhookOptions) {
    this.limits = options.limits;
    this.server = createServer(this.limits, options.clientCa !== undefined);
    this.server.on('secureConnection', (socket) => {
      this.sockets.add(socket.once('close', () => this.sockets.delete(socket)));
    });
    logEarlyRejections(this.server, options.log);
    this.app = Fastify({
      // A request that reaches a closing server still deserves its answer: the API server will not retry it.
      return503OnClosing: false,
      // The API server adds `?timeout=` to every call, and we read no parameter.
      routerOptions: { querystringParser: () => ({}) },
      // A path that cannot be decoded would otherwise be turned away with no log line.
      frameworkErrors: (_, request, reply) => answerUnknownRoute(options.log, request, reply),
      serverFactory: (route) =>
        this.server.on('request', (request, response) => {
          if (this.draining) response.setHeader('connection', 'close');
          route(request, response);
        }),
    });
    addRoutes(this.app, { ...options, notAfter: () => this.notAfter });
  }

  loaded({ cert, key }: KeyPair, expiry: Date): void {
    const { clientCa, tlsMinVersion = SERVE_DEFAULTS.tlsMinVersion } = this.options;
    const ca = clientCa?.map(asTrustAnchor);
    // Whatever is not passed again is reset to Node's default.
    this.server.setSecureContext({ cert, key, ca, minVersion: `TLSv${tlsMinVersion}`, ciphers: CIPHERS });
    this.notAfter = expiry;
    this.options.metrics.certificateExpiry.set(expiry.getTime() / 1000);
    this.options.metrics.certificateReloads.inc();
  }

  failed(): void {
    this.options.metrics.certificateFailures.inc();
  }

  listen(host: string, port: number): Promise<number> {
    return listen(this.app, host, port, '--port');
  }

  whyUnready(): string | undefined {
    if (this.draining) return 'shutting down';
    if (!this.notAfter) return 'no certificate yet';
    return this.server.listening ? undefined : 'not listening yet';
  }

  /**
   * Turns unready, and serves on for `delay` ms while the cluster stops sending to us. Each reply now ends its
   * connection, so that clients move to another replica. Then it finishes what is in flight.
   */
  async drain(delay: number): Promise<void> {
    this.draining = true;
    await sleep(delay);
    // Node stops timing connections out once it closes, so one that stalls or falls idle is ended here.
    const idle = setInterval(() => this.closeIdle(), this.limits.sweep);
    const stalled = setTimeout(() => this.server.closeAllConnections(), this.limits.lastRequests);
    await this.app.close();
    clearInterval(idle);
    clearTimeout(stalled);
  }

  /** The API server dials spare connections in a burst, and Node counts one that was never used as busy. */
  private closeIdle(): void {
    this.server.closeIdleConnections();
    for (const socket of this.sockets) if (socket.bytesRead === 0) socket.destroy();
  }
}

function createServer(limits: Limits, mutual: boolean): https.Server {
  return https.createServer({
    requestCert: mutual,
    rejectUnauthorized: mutual,
    // We read no Host header, and Node would turn a request without one away in silence.
    requireHostHeader: false,
    handshakeTimeout: limits.handshake,
    headersTimeout: limits.headers,
    requestTimeout: limits.request,
    keepAliveTimeout: limits.keepAlive,
    connectionsCheckingInterval: limits.sweep,
  });
}

/** For what Node turns away before fastify sees a request. */
function logEarlyRejections(server: https.Server, log: Logger): void {
  server.on('clientError', (error: NodeJS.ErrnoException, socket: Partial<TLSSocket>) => {
    // Node leaves the verdict on a client's certificate on the socket. A client that only left is not news.
    const reason = String(socket.authorizationError ?? error.code);
    if (reason !== 'ECONNRESET') logRejection(log, socket.remoteAddress, reason);
  });
  server.on('checkExpectation', ({ socket }, response) => {
    logRejection(log, socket.remoteAddress, 'an unknown Expect header', 417);
    response.writeHead(417).end();
  });
  server.on('connect', ({ socket }) => {
    logRejection(log, socket.remoteAddress, 'the method CONNECT');
    socket.destroy();
  });
}

/** OpenSSL's trust settings in DER, as `openssl x509 -addtrust clientAuth` appends them to a certificate. */
const TRUSTED_FOR_CLIENTS = Buffer.from('300c300a06082b06010505070302', 'hex');

/**
 * Go trusts any certificate in a bundle, but OpenSSL only a root, or one that is marked as trusted. Node's
 * `allowPartialTrustChain` would say the same, but a server does not pass it on.
 */
function asTrustAnchor({ raw }: X509Certificate): string {
  const lines = Buffer.concat([raw, TRUSTED_FOR_CLIENTS])
    .toString('base64')
    .replace(/.{1,64}/g, '$&\n');
  return `-----BEGIN TRUSTED CERTIFICATE-----\n${lines}-----END TRUSTED CERTIFICATE-----\n`;
}
