import type { Logger } from 'pino';
import { Backoff } from '../../../cluster/backoff.ts';
import type { Cluster } from '../../../cluster/cluster.ts';
import type { Reconciler, ReconcileResult } from '../../../cluster/reconcile-loop.ts';
import type { CallOptions } from '../../../cluster/transport.ts';
import { messageOf } from '../../../core/wording.ts';
import { type CertificateEvents, hasExpired, isNotYetValid, type KeyPair } from '../key-pair.ts';
import {
  alsoTrusting,
  type Authority,
  newAuthority,
  nextStep,
  type Settings,
  type Step,
  validPart,
} from './authority.ts';
import { CONFIGURATIONS, type OurWebhooks, readWebhooks, writeBundle } from './configurations.ts';
import { Handover } from './handover.ts';
import {
  decodeBundle,
  encodeBundle,
  readAuthority,
  type Secret,
  secretRef,
  storedSecret,
  writeAuthority,
} from './secret.ts';

/** How long an API server may take to notice a new `caBundle`. It is usually milliseconds. */
const SETTLE_MS = 2_000;

/** Between two replacements of a certificate that is not valid yet, since its issuer may put another back. */
const FIRST_REPLACEMENT_WAIT_MS = 10_000;
const LONGEST_REPLACEMENT_WAIT_MS = 60 * 60 * 1000;

interface RotatorOptions {
  cluster: Cluster;
  settings: Settings;
  events: CertificateEvents;
  log: Logger;
  /** For every call to the API server. */
  calls: CallOptions;
}

/**
 * Brings the Secret, the `caBundle`s and what this replica serves into line. There is no leader: every
 * replica does the same, each write names the version that it read, and the loser of a race reads again.
 */
export class CertRotator implements Reconciler {
  private readonly handover: Handover;
  private readonly replacements = new Backoff(FIRST_REPLACEMENT_WAIT_MS, LONGEST_REPLACEMENT_WAIT_MS);
  private noReplacementUntil = 0;
  /** The last sound state, from which a lost Secret is put back with no change of CA. */
  private remembered: Authority | undefined;

  constructor(private readonly options: RotatorOptions) {
    const { settings, events, log } = options;
    this.handover = new Handover(Math.min(SETTLE_MS, settings.overlap * 250), (pair) => {
      // Our leaves never outlive their CA.
      events.loaded(pair, pair.notAfter);
      log.info({ notAfter: pair.notAfter }, 'loaded the certificate');
    });
  }

  /** It writes the Secret once at most. */
  async reconcile(): Promise<ReconcileResult> {
    const { settings } = this.options;
    // An error about a configuration is thrown last, so that it never keeps us from serving or renewing.
    const errors: unknown[] = [];
    const note = (error: unknown): undefined => void errors.push(error);
    const { configurations, secret } = await this.read(note);
    const now = settings.now();
    const stored = secret && readAuthority(secret, now);
    const early = [stored?.signer, stored?.next, stored?.leaf].find((one) => one && isNotYetValid(one, now));
    const authority = stored && validPart(stored, now);
    if (!authority) return this.takeWhenDue(this.restoreStep(secret, configurations), secret, early);
    this.remembered = authority;

    await Promise.all(configurations.map((one) => this.publish(one, authority).catch(note)));
    const isPublished = errors.length === 0;
    const handoverMs = this.handover.offer(authority, isPublished, now) - now;
    const step = nextStep(authority, settings, isPublished);
    const { requeueAfterMs, written } = await this.takeWhenDue(step, secret, early);
    // The replacement is served at once, since the early certificate's issuer may overwrite the Secret again.
    if (written && early) this.handover.offer(written, isPublished, now);
    if (!written && !isPublished) throw errors[0];
    return { requeueAfterMs: Math.min(requeueAfterMs, handoverMs) };
  }

  failed(error: unknown): string {
    const { events, log } = this.options;
    const message = messageOf(error);
    log.error(`cannot keep the certificates up to date, and will try again: ${message}`);
    events.failed(new Error(message, { cause: error }));
    return message;
  }

  /**
   * The order matters. The Secret is read second, so it is no older than the bundles, and a write fails
   * if those have changed since: however far a replica lags, it never undoes another's newer bundle.
   */
  private async read(
    note: (error: unknown) => undefined,
  ): Promise<{ configurations: OurWebhooks[]; secret?: Secret }> {
    const { cluster, settings, calls } = this.options;
    const reads = CONFIGURATIONS.map((ref) =>
      readWebhooks(cluster, ref, settings.namespace, calls).catch(note),
    );
    const configurations = (await Promise.all(reads)).filter((found) => found !== undefined);
    const secret = storedSecret.optional().parse(await cluster.get(secretRef(settings.namespace), calls));
    return { configurations, secret };
  }

  /** `early` is a certificate in the Secret that is not valid yet. */
  private async takeWhenDue(
    step: Step,
    secret: Secret | undefined,
    early: KeyPair | undefined,
  ): Promise<{ requeueAfterMs: number; written?: Authority }> {
    const { settings, events, log } = this.options;
    const now = settings.now();
    const at = early && this.handover.isServing(now) ? Math.max(step.at, this.noReplacementUntil) : step.at;
    if (at > now) return { requeueAfterMs: at - now };
    if (early) {
      const message = `a certificate in the Secret is not yet valid (not before ${early.notBefore.toISOString()})`;
      log.warn(`${message}; replacing it. Check the clocks of the other replicas`);
      events.failed(new Error(message));
    }
    const written = await step.take();
    await this.store(written, secret, step.done);
    if (early) this.noReplacementUntil = now + this.replacements.next();
    return { requeueAfterMs: 0, written };
  }

  /** For a Secret that is missing, or has no CA that can sign. */
  private restoreStep(secret: Secret | undefined, configurations: OurWebhooks[]): Step {
    const { settings } = this.options;
    const now = settings.now();
    const remembered =
      this.remembered && !hasExpired(this.remembered.signer, now) ? this.remembered : undefined;
    const published = configurations.flatMap(({ webhooks }) =>
      webhooks.flatMap(({ caBundle }) => decodeBundle(caBundle, now)),
    );
    return {
      at: 0,
      done: `the Secret ${secret ? 'held no usable CA' : 'was missing'}; ${remembered ? 'put it back' : 'made a new CA'}`,
      take: async () => alsoTrusting(remembered ?? (await newAuthority(settings)), published),
    };
  }

  private async publish(webhooks: OurWebhooks, { trusted }: Authority): Promise<void> {
    const { cluster, calls, log } = this.options;
    if (await writeBundle(cluster, webhooks, encodeBundle(trusted), calls)) {
      log.info({ resource: webhooks.ref.resource, authorities: trusted.length }, 'wrote the caBundle');
    }
  }

  /** Creates with POST and never by apply, which would let a second replica overwrite the first one's CA. */
  private async store(authority: Authority, secret: Secret | undefined, done: string): Promise<void> {
    const { cluster, settings, calls, log } = this.options;
    const [ref, object] = [secretRef(settings.namespace), writeAuthority(authority, secret)];
    await (secret ? cluster.replace(ref, object, calls) : cluster.create(ref, object, calls));
    log.info({ secret: ref.name }, done);
  }
}
