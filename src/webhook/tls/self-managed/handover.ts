import { hasExpired, isSignedBy, type KeyPair, leafOf } from '../key-pair.ts';
import type { Authority } from './authority.ts';

/**
 * Decides when this replica starts to serve the stored leaf. One from another CA waits until the
 * `caBundle`s hold that CA and every API server has had a moment to see them. That matters when a
 * Secret was made anew, with no overlap before it.
 */
export class Handover {
  private served: KeyPair | undefined;
  private waiting: { signer: string; until: number } | undefined;

  constructor(
    private readonly settleMs: number,
    private readonly serve: (pair: KeyPair) => void,
  ) {}

  isServing(now: number): boolean {
    return this.served !== undefined && !hasExpired(this.served, now);
  }

  /** Serves the leaf if it is time. Gives the time at which to offer it again, or Infinity. */
  offer(authority: Authority, isPublished: boolean, now: number): number {
    const { leaf, signer } = authority;
    if (!leaf || leaf.cert === this.served?.cert) return Infinity;
    if (this.isServing(now) && this.servesOtherCa(authority)) {
      if (!isPublished) return Infinity;
      if (this.waiting?.signer !== signer.cert) {
        this.waiting = { signer: signer.cert, until: now + this.settleMs };
      }
      if (now < this.waiting.until) return this.waiting.until;
    }
    this.serve(leaf);
    this.served = leaf;
    return Infinity;
  }

  /** True if what we serve is from another CA, which is still trusted. */
  private servesOtherCa({ signer, trusted }: Authority): boolean {
    if (!this.served) return false;
    const served = leafOf(this.served.cert);
    return !isSignedBy(served, leafOf(signer.cert)) && trusted.some((one) => isSignedBy(served, one));
  }
}
