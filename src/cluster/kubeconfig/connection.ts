// client-node's own agents keep no connection alive, and reach a proxy differently from kubectl.
import http from 'node:http';
import https from 'node:https';
import tls from 'node:tls';
import { HttpProxyAgent, HttpsProxyAgent } from 'hpagent';
import { SocksProxyAgent } from 'socks-proxy-agent';
import { proxyFor } from './proxy.ts';
import type { Target } from './target.ts';

/** An idle connection is dropped before the API server drops it, which is after 90 s. */
const POOL = { keepAlive: true, timeout: 60_000 };

export type Certificates = Pick<tls.SecureContextOptions, 'ca' | 'cert' | 'key'>;

type TlsSettings = Omit<tls.ConnectionOptions, keyof Certificates>;

/** The options of a request that say how to connect. */
export type Connection = TlsSettings & { agent: http.Agent };

export function connectionTo({ cluster, env }: Target, certificates: Certificates): Connection {
  const servername = cluster['tls-server-name'];
  const settings: TlsSettings = {
    // Go trusts any certificate in a bundle, and Node by default only a root.
    secureContext: tls.createSecureContext({ ...certificates, allowPartialTrustChain: true }),
    rejectUnauthorized: !cluster['insecure-skip-tls-verify'],
    checkServerIdentity: (host, certificate) => tls.checkServerIdentity(servername || host, certificate),
    ...(servername && { servername }),
  };
  const server = new URL(cluster.server);
  return { ...settings, agent: agentFor(server, cluster['proxy-url'] || proxyFor(server, env), settings) };
}

function agentFor(server: URL, proxy: string | undefined, settings: TlsSettings): http.Agent {
  const isHttps = server.protocol === 'https:';
  if (!proxy) return new (isHttps ? https : http).Agent(POOL);
  // Go lets the proxy resolve the server's name, which this library spells socks5h.
  if (proxy.startsWith('socks')) return new SocksProxyAgent(proxy.replace(/^socks5:/, 'socks5h:'), POOL);
  // Go gives an https:// proxy the TLS settings of the cluster.
  return new (isHttps ? HttpsProxyAgent : HttpProxyAgent)({ ...POOL, proxy, proxyRequestOptions: settings });
}
