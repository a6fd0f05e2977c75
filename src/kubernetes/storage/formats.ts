// The formats of strings, as the API server reads them. It is laxer than the standards in some, and stricter in others.
import * as z from 'zod';
import { dnsLabel, dnsSubdomain } from '../../core/names.ts';
import { fits } from '../schema/value.ts';

export const NOT_IN_AN_ADDRESS = /[^\da-f.:]/i;

/** 4 or 6, or nothing for a text that is no IP address. A number may have zeros before it. */
export function familyOf(text: string): 4 | 6 | undefined {
  if (NOT_IN_AN_ADDRESS.test(text)) return undefined;
  const bare = text.replace(/\b0+\B/g, '');
  if (z.regexes.ipv4.test(bare) || (/^::ffff:/i.test(bare) && z.regexes.ipv4.test(bare.slice(7)))) return 4;
  return URL.canParse(`http://[${bare}]`) ? 6 : undefined;
}

export function isCidr(text: string): boolean {
  const [, address = '', bits] = /^([^/]+)\/(\d+)$/.exec(text) ?? [];
  return familyOf(address) !== undefined && Number(bits) <= (address.includes(':') ? 128 : 32);
}

/** A name with dots ends in letters. In one without, only the second character may be a dash. */
function isHostname(text: string): boolean {
  if (text.length > 255) return false;
  const name = text.replace(/[\p{L}]/gu, 'a').replace(/[\d\p{S}]/gu, '0');
  return /^(\w-?\w{0,62}|(\w([\w-]{0,61}\w)?\.)+a{2,63})$/.test(name) && !name.includes('_');
}

/** Besides Go's durations, any text passes that has a number and a unit somewhere in it, such as "3 days". */
const DURATION =
  /^[-+]?0$|\d\.?\s*((ns|[uµμ]s|ms|hr|wk|[smhdw])(?![a-z])|nano|micro|milli|sec|min|hour|day|week)/i;

const MAC =
  /^(\w\w([:-])(\w\w\2){4}((\w\w\2){2}|(\w\w\2){14})?\w\w|(\w{4}\.){2}(\w{4}\.|(\w{4}\.){7})?\w{4})$/;

const UUID = /^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i;

/** The formats of a CRD that a status is likely to have. Any other is taken to pass. */
export const CRD_FORMATS = new Map<unknown, (text: string) => boolean>([
  ['byte', (text) => fits(text, { type: 'string', format: 'byte' })],
  ['cidr', isCidr],
  ['date', (text) => z.regexes.date.test(text)],
  ['date-time', (text) => fits(text.toUpperCase(), { type: 'string', format: 'date-time' })],
  ['duration', (text) => DURATION.test(text)],
  ['email', (text) => /[^\s@]@[^\s@]/.test(text)],
  ['hostname', isHostname],
  ['ipv4', (text) => familyOf(text) !== undefined && text.includes('.')],
  ['ipv6', (text) => familyOf(text) !== undefined && text.includes(':')],
  ['k8s-long-name', (text) => dnsSubdomain.accepts(text)],
  ['k8s-short-name', (text) => dnsLabel.accepts(text)],
  ['mac', (text) => MAC.test(text) && !/[^\da-f:.-]/i.test(text)],
  ['uri', (text) => /^(\/|\*$|[a-z][a-z\d+.-]*:)/i.test(text)],
  ['uuid', (text) => UUID.test(text)],
]);
