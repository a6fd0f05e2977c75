import type { Logger } from 'pino';
import type { Cluster } from '../../cluster/cluster.ts';
import type { CallOptions } from '../../cluster/transport.ts';
import type { KeyPair } from '../source.ts';
import { alsoTrusting, type Authority, newAuthority, nextStep, type Settings } from './authority.ts';
import { decodeBundle, encodeBundle } from './bundle.ts';
import { CONFIGURATIONS, type OurWebhooks, readWebhooks, writeBundle } from './configurations.ts';
import { Handover } from './handover.ts';
import { readAuthority, type Secret, secretRef, storedSecret, writeAuthority } from './secret.ts';

/** How long an API server may take to notice a new `caBundle`. It is usually milliseconds. */
const SETTLE_MS = 2_000;

export interface RotatorOptions {
  cluster: Cluster;
  settings: Settings;
  log: Logger;
  /** For every call to the API server. */
  calls: CallOptions;
  serve: (pair: KeyPair) => void;
}

/**
 * Brings the Secret, the `caBundle`s and what this replica serves into line. There is no leader: every
 * replica does the same, each write names the version that it read, and the loser of a race reads again.
 */
export class CertRotator {
  readonly #parts: RotatorOptions;
  readonly #handover: Handover;
  /** The last sound state, from which a lost Secret is put back with no change of CA. */
  #remembered: Authority | undefined;

  constructor(parts: RotatorOptions) {
    this.#parts = parts;
    this.#handover = new Handover(Math.min(SETTLE_MS, parts.settings.overlap * 250), parts.serve);
  }

  /** One pass, with at most one write of the Secret. Gives the time at which the next pass is due. */
  async reconcile(): Promise<number> {
    const { cluster, settings, calls } = this.#parts;
    // Trouble with a configuration is thrown last, so that it never keeps us from serving or renewing.
    const troubles: unknown[] = [];
    const note = (error: unknown): undefined => void troubles.push(error);

    // The order matters. The Secret is read second, so it is no older than the bundles, and a write fails
    // if those have changed since: however far a replica lags, it never undoes another's newer bundle.
    const reads = CONFIGURATIONS.map((ref) =>
      readWebhooks(cluster, ref, settings.namespace, calls).catch(note),
    );
    const configurations = (await Promise.all(reads)).filter((found) => found !== undefined);
    const secret = storedSecret.optional().parse(await cluster.get(secretRef(settings.namespace), calls));

    const authority = secret && readAuthority(secret);
    if (!authority) return this.#heal(secret, configurations);
    this.#remembered = authority;

    await Promise.all(configurations.map((one) => this.#publish(one, authority).catch(note)));
    const isPublished = troubles.length === 0;
    const handoverAt = this.#handover.offer(authority, isPublished);
    const step = nextStep(authority, settings, isPublished);
    if (step.at <= Date.now()) return this.#store(await step.take(), secret, step.done);
    if (!isPublished) throw troubles[0];
    return Math.min(step.at, handoverAt);
  }

  async #heal(secret: Secret | undefined, configurations: OurWebhooks[]): Promise<number> {
    const remembered = this.#remembered;
    const canRestore = remembered !== undefined && remembered.signer.notAfter.getTime() > Date.now();
    const authority = canRestore ? remembered : await newAuthority(this.#parts.settings);
    const published = configurations.flatMap(({ webhooks }) =>
      webhooks.flatMap(({ caBundle }) => decodeBundle(caBundle)),
    );
    const done = `the Secret ${secret ? 'held no usable CA' : 'was missing'}; ${canRestore ? 'put it back' : 'made a new CA'}`;
    return this.#store(alsoTrusting(authority, published), secret, done);
  }

  async #publish(webhooks: OurWebhooks, { trusted }: Authority): Promise<void> {
    const { cluster, calls, log } = this.#parts;
    if (await writeBundle(cluster, webhooks, encodeBundle(trusted), calls)) {
      log.info({ resource: webhooks.ref.resource, authorities: trusted.length }, 'wrote the caBundle');
    }
  }

  /** Creates with POST and never by apply, which would let a second replica overwrite the first one's CA. */
  async #store(authority: Authority, secret: Secret | undefined, done: string): Promise<number> {
    const { cluster, settings, calls, log } = this.#parts;
    const [ref, object] = [secretRef(settings.namespace), writeAuthority(authority, secret)];
    await (secret ? cluster.replace(ref, object, calls) : cluster.create(ref, object, calls));
    log.info({ secret: ref.name }, done);
    return Date.now();
  }
}
