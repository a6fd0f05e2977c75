// The life of the self-managed CA, as steps from one stored state to the next. A CA rotates in three:
// trust the next one too; sign with it; stop trusting the old one. An overlap lies between them.
import type { X509Certificate } from 'node:crypto';
import { covers } from '../hosts.ts';
import { issueAuthority, issueLeaf, renewalTime } from '../issue.ts';
import { isNotYetValid, type KeyPair, leafOf } from '../key-pair.ts';
import {
  type Lifetimes,
  LONGEST_LIFETIME,
  OVERLAPS_BEFORE_EXPIRY,
  serviceDnsNames,
  SHORTEST_LEAF_LIFETIME,
  shortestCaLifetime,
} from '../names.ts';

export interface Settings extends Lifetimes {
  namespace: string;
  /** In milliseconds since 1970. */
  now: () => number;
}

export interface Authority {
  /** The CAs that the API server is to trust. */
  trusted: X509Certificate[];
  /** The CA that signs leaves. */
  signer: KeyPair;
  /** The CA that will sign them next. */
  next?: KeyPair | undefined;
  /** Absent if the stored one is damaged or has expired. */
  leaf?: KeyPair | undefined;
  /** When the running overlap began, which is only once every `caBundle` held `trusted`. */
  overlapSince?: Date | undefined;
  /** Someone has asked for a new CA now. */
  rotationRequested?: boolean;
}

export interface Step {
  /** When it is due, in milliseconds since 1970. */
  at: number;
  /** For the log, once it is done. */
  done: string;
  take(): Authority | Promise<Authority>;
}

/** More than a bundle of ours or an injector's ever holds; a system's whole trust store is not taken over. */
const MOST_TRUSTED = 8;
/** More than the clocks of healthy replicas differ by. */
const CLOCK_SKEW_MS = 5 * 60 * 1000;

export function checkLifetimes({ caLifetime, leafLifetime, overlap }: Lifetimes): void {
  const shortestCa = shortestCaLifetime(overlap);
  if (!(overlap >= 1)) throw new Error('--ca-overlap must be at least 1 second');
  if (!(leafLifetime >= SHORTEST_LEAF_LIFETIME)) {
    throw new Error(`--leaf-lifetime must be at least ${SHORTEST_LEAF_LIFETIME} seconds`);
  }
  if (!(caLifetime >= shortestCa)) {
    throw new Error(
      `--ca-lifetime leaves no time to rotate; make it at least ${shortestCa} seconds, or shorten --ca-overlap`,
    );
  }
  if (caLifetime > LONGEST_LIFETIME)
    throw new Error('--ca-lifetime must be at most 100 years, given in seconds');
}

export async function newAuthority(settings: Settings): Promise<Authority> {
  const signer = await issueAuthority(settings.caLifetime, settings.now());
  return withNewLeaf({ trusted: [leafOf(signer.cert)], signer }, settings);
}

/** Goes on trusting `others` for one more overlap, since some replica may be serving a leaf of theirs. */
export function alsoTrusting(authority: Authority, others: X509Certificate[]): Authority {
  const all = new Map([...authority.trusted, ...others].map((one) => [one.fingerprint256, one]));
  return { ...authority, trusted: [...all.values()].slice(0, MOST_TRUSTED), overlapSince: undefined };
}

/** Drops the certificates that are not valid yet, so that the next steps replace them. Undefined if the signer is one. */
export function validPart(authority: Authority, now: number): Authority | undefined {
  const { signer, next, leaf } = authority;
  if (isNotYetValid(signer, now)) return undefined;
  return {
    ...authority,
    ...(leaf && isNotYetValid(leaf, now) && { leaf: undefined }),
    ...(next && isNotYetValid(next, now) && { next: undefined, rotationRequested: true }),
  };
}

/** The step that is due first. `isPublished` says whether every `caBundle` holds `trusted` by now. */
export function nextStep(authority: Authority, settings: Settings, isPublished: boolean): Step {
  const leaf = leafStep(authority, settings);
  const rotation = rotationStep(authority, settings, isPublished);
  return rotation && rotation.at < leaf.at ? rotation : leaf;
}

function leafStep(authority: Authority, settings: Settings): Step {
  const { leaf, signer } = authority;
  const step = { done: 'issued a new certificate', take: () => withNewLeaf(authority, settings) };
  if (!leaf || !serviceDnsNames(settings.namespace).every((name) => covers(leafOf(leaf.cert), name))) {
    return { ...step, at: 0 };
  }
  // No new leaf could outlast one that ends with its CA.
  return { ...step, at: leaf.notAfter >= signer.notAfter ? leaf.notAfter.getTime() : renewalTime(leaf) };
}

function rotationStep(authority: Authority, settings: Settings, isPublished: boolean): Step | undefined {
  const { trusted, signer, next, overlapSince } = authority;
  const start = startRotation(authority, settings);
  if (!next && (trusted.length === 1 || start.at <= settings.now())) return start;
  if (!isPublished) return undefined;
  // A start that lies ahead was written by a wrong clock, and would hold the rotation up.
  if (!overlapSince || overlapSince.getTime() > settings.now() + CLOCK_SKEW_MS) {
    const take = (): Authority => ({ ...authority, overlapSince: new Date(settings.now()) });
    return { at: 0, done: 'every caBundle holds the old and the new CA; the overlap begins', take };
  }
  const at = overlapSince.getTime() + settings.overlap * 1000;
  if (next) {
    // A request that came after `next` was made stays, since that key may have leaked too.
    const switched = { ...authority, signer: next, next: undefined, overlapSince: undefined };
    // A rotation that starts late splits what the old CA has left: half for the bundles to reach the API
    // servers, and half for the new leaf to reach the replicas.
    const halfway = (overlapSince.getTime() + signer.notAfter.getTime()) / 2;
    const take = (): Promise<Authority> => withNewLeaf(switched, settings);
    return { at: Math.min(at, halfway), done: 'switched to the new CA', take };
  }
  const alone = { ...authority, trusted: [leafOf(signer.cert)], overlapSince: undefined };
  return start.at < at ? start : { at, done: 'dropped the old CA', take: () => alone };
}

function startRotation(authority: Authority, settings: Settings): Step {
  const { signer, trusted, rotationRequested } = authority;
  const lastChance = signer.notAfter.getTime() - OVERLAPS_BEFORE_EXPIRY * settings.overlap * 1000;
  return {
    at: rotationRequested ? 0 : Math.min(renewalTime(signer), lastChance),
    done: 'made the next CA',
    async take() {
      const next = await issueAuthority(settings.caLifetime, settings.now());
      const both = [...trusted, leafOf(next.cert)];
      return { ...authority, next, trusted: both, overlapSince: undefined, rotationRequested: false };
    },
  };
}

async function withNewLeaf(authority: Authority, settings: Settings): Promise<Authority> {
  const hosts = serviceDnsNames(settings.namespace);
  const leaf = await issueLeaf(authority.signer, hosts, settings.leafLifetime, settings.now());
  return { ...authority, leaf };
}
