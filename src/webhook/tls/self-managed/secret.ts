// How an Authority is stored. Other releases read what this one writes, during an upgrade and after a
// rollback: add keys, but never change what one means. docs/certificates.md describes them.
import type { X509Certificate } from 'node:crypto';
import * as z from 'zod';
import type { ObjectRef } from '../../../cluster/paths.ts';
import { decodeCertificates, isSignedBy, type KeyPair, leafOf, usablePair } from '../key-pair.ts';
import { SECRET_NAMES } from '../names.ts';
import type { Authority } from './authority.ts';

const NAME = SECRET_NAMES['self-managed'];

/** Whoever puts this on the Secret gets a new CA, by an ordinary rotation. */
const ROTATE_ANNOTATION = 'stagedoor.internal/rotate';

const strings = z.record(z.string(), z.string()).default({});

/** Loose, so that whatever else the Secret holds is written back. */
export const storedSecret = z.looseObject({
  metadata: z.looseObject({ annotations: strings }),
  data: strings,
});
export type Secret = z.infer<typeof storedSecret>;

const BLANK: Secret = {
  apiVersion: 'v1',
  kind: 'Secret',
  type: 'kubernetes.io/tls',
  metadata: { name: NAME, labels: { 'app.kubernetes.io/name': 'stagedoor' }, annotations: {} },
  data: {},
};

export function secretRef(namespace: string): ObjectRef {
  return { apiVersion: 'v1', resource: 'secrets', namespace, name: NAME };
}

/** Leaves out what is damaged or has expired. Undefined if no CA can sign. */
export function readAuthority({ metadata, data }: Secret, now: number): Authority | undefined {
  const text = (key: string): string => Buffer.from(data[key] ?? '', 'base64').toString();
  const trusted = decodeBundle(data['ca.crt'], now);
  const caWith = (key: string): KeyPair | undefined =>
    trusted.map((one) => usablePair(one.toString(), text(key), now)).find(Boolean);

  // If the signer expired while no replica ran, the next CA takes over at once.
  const [signer, next] = [caWith('ca.key'), caWith('next-ca.key')].filter(Boolean);
  if (!signer) return undefined;
  const leaf = usablePair(text('tls.crt'), text('tls.key'), now);
  const since = Date.parse(text('overlap-since'));
  return {
    trusted,
    signer,
    next,
    leaf: leaf && isSignedBy(leafOf(leaf.cert), leafOf(signer.cert)) ? leaf : undefined,
    overlapSince: Number.isNaN(since) ? undefined : new Date(since),
    rotationRequested: ROTATE_ANNOTATION in metadata.annotations,
  };
}

/** The Secret to send as JSON, where a key that is undefined is left out. */
export function writeAuthority(authority: Authority, stored: Secret = BLANK): object {
  const { trusted, signer, next, leaf, overlapSince, rotationRequested } = authority;
  const data = {
    'tls.crt': encode(leaf?.cert ?? ''),
    'tls.key': encode(leaf?.key ?? ''),
    'ca.crt': encodeBundle(trusted),
    'ca.key': encode(signer.key),
    'next-ca.key': next && encode(next.key),
    'overlap-since': overlapSince && encode(overlapSince.toISOString()),
  };
  const annotations = {
    ...stored.metadata.annotations,
    [ROTATE_ANNOTATION]: rotationRequested ? 'true' : undefined,
  };
  return { ...stored, metadata: { ...stored.metadata, annotations }, data: { ...stored.data, ...data } };
}

/** The PEM of some CAs in base64, as both the Secret and a `caBundle` hold it. */
export function encodeBundle(authorities: X509Certificate[]): string {
  return encode(authorities.map((one) => one.toString()).join(''));
}

/** The CAs of a bundle that have not expired. A damaged bundle has none. */
export function decodeBundle(base64: string | undefined, now: number): X509Certificate[] {
  return decodeCertificates(base64).filter((one) => one.ca && Date.parse(one.validTo) > now);
}

function encode(text: string): string {
  return Buffer.from(text).toString('base64');
}
