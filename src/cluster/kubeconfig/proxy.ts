// HTTPS_PROXY and NO_PROXY by Go's rules. npm's libraries know no CIDR ranges, which is how a cluster's
// addresses are usually exempted, and do not take "example.com" to cover its subdomains.
import { BlockList, isIP } from 'node:net';

const LOOPBACK = ['127.0.0.0/8', '::1'];

/** The proxy that the environment names for a server, if any. */
export function proxyFor(server: URL, env: NodeJS.ProcessEnv): string | undefined {
  const variable = (name: string): string => env[name] || env[name.toLowerCase()] || '';
  const isHttps = server.protocol === 'https:';
  const proxy = variable(isHttps ? 'HTTPS_PROXY' : 'HTTP_PROXY');
  const [host, port] = [server.hostname.replace(/^\[|\]$/g, ''), server.port || (isHttps ? '443' : '80')];
  const exempt = [...LOOPBACK, ...variable('NO_PROXY').toLowerCase().split(',')];
  if (!proxy || host === 'localhost' || exempt.some((entry) => matches(entry.trim(), host, port)))
    return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

function matches(entry: string, host: string, port: string): boolean {
  if (entry === '*') return true;
  const [, bare = entry, onlyPort = port] =
    /^\[(.*)\]:(\d+)$/.exec(entry) ?? /^([^:]*):(\d+)$/.exec(entry) ?? [];
  if (bare === '' || onlyPort !== port) return false;
  if (isIP(host)) return isInRange(host, bare);
  // With a leading "." or "*.", an entry covers only the subdomains.
  return host === bare || host.endsWith(`.${bare.replace(/^\*?\./, '')}`);
}

/** `range` is an address, or a CIDR range. */
function isInRange(address: string, range: string): boolean {
  const [family, width] = isIP(address) === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  const [, network = range, prefix = width] = /^(.*)\/(\d+)$/.exec(range) ?? [];
  if (isIP(network) !== isIP(address) || Number(prefix) > width) return false;
  const list = new BlockList();
  list.addSubnet(network, Number(prefix), family);
  return list.check(address, family);
}
