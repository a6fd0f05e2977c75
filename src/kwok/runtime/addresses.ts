// The addresses of a simulated cluster. KWOK takes a new one from its pool each time a template asks for a Pod's.

export const NODE_IP = '10.0.0.1';
export const FIRST_POD_IP = '10.0.0.2';

/** The later ones lie in a range that a Stage is unlikely to spell out, so that they can be told from its own. */
const POD_IP = /\b10\.(?:0\.0\.2|199\.\d+\.\d+)\b/g;

export function podIp(taken: number): string {
  return taken === 0 ? FIRST_POD_IP : `10.199.${(taken >> 8) % 256}.${taken % 256}`;
}

/** Makes all addresses from the pool alike. */
export function withOnePodIp(text: string): string {
  return text.replace(POD_IP, FIRST_POD_IP);
}
