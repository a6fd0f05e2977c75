// What the flags of `serve` and the values of an installation share. A value at its default is not passed as a flag.

export const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;

export const TLS_VERSIONS = ['1.2', '1.3'] as const;
export type TlsVersion = (typeof TLS_VERSIONS)[number];

export const SERVE_DEFAULTS = {
  port: 8443,
  probePort: 8080,
  logLevel: 'info',
  tlsMinVersion: '1.2',
  certDir: 'certs',
} as const;
