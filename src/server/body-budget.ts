interface Claim {
  readonly bytes: number;
  readonly granted: () => void;
}

/** Lets large bodies in, in the order of their arrival, only as fast as there is memory for them. */
export class BodyBudget {
  private readonly waiting = new Set<Claim>();

  constructor(private free: number) {}

  /** Calls `granted` once there is room. The function that it returns gives back the room, or the place in line. */
  claim(bytes: number, granted: () => void): () => void {
    const claim = { bytes, granted };
    this.waiting.add(claim);
    this.grant();
    return () => {
      if (!this.waiting.delete(claim)) this.free += bytes;
      this.grant();
    };
  }

  private grant(): void {
    for (const claim of this.waiting) {
      if (claim.bytes > this.free) return;
      this.waiting.delete(claim);
      this.free -= claim.bytes;
      claim.granted();
    }
  }
}
