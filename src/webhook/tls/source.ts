/** A certificate and its private key, both in PEM. */
export interface KeyPair {
  /** The whole chain, leaf first. */
  cert: string;
  key: string;
  /** When the leaf is valid. */
  notBefore: Date;
  notAfter: Date;
}

/** How a source talks to the server. The source writes the log lines itself. */
export interface CertificateEvents {
  /** Serve this pair from now on. */
  loaded(pair: KeyPair): void;
  /** Something went wrong; keep serving the last pair. */
  failed(error: Error): void;
}

/** Keeps the served certificate up to date until it is stopped. */
export interface CertificateSource {
  stop(): void;
}
