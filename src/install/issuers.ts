// What each `--tls` mode asks of its issuer.
import {
  DEFAULT_LIFETIMES,
  ISSUER_ANNOTATIONS,
  SECRET_NAMES,
  serviceDnsNames,
} from '../webhook/tls/names.ts';
import { type Entry, SECRETS, WEBHOOK } from './inventory.ts';
import { header, type Manifest, type WithSpec } from './manifest.ts';
import type { InCluster } from './settings.ts';

/** For the Service. */
export function servingAnnotations({ tls }: InCluster): Record<string, string> {
  return tls === 'service-ca' ? { [ISSUER_ANNOTATIONS.serviceCaSecret]: SECRET_NAMES[tls] } : {};
}

/** For the webhook configurations. */
export function injectionAnnotations({ tls, namespace }: InCluster): Record<string, string> {
  switch (tls) {
    case 'service-ca':
      return { [ISSUER_ANNOTATIONS.serviceCaBundle]: 'true' };
    case 'cert-manager':
      return { [ISSUER_ANNOTATIONS.certManagerBundle]: `${namespace}/${WEBHOOK.certificate.name}` };
    case 'self-managed':
      return {};
  }
}

const KEY = { algorithm: 'ECDSA', size: 256 };

/** A CA stands between, because a self-signed leaf would change the bundle before the pods had the leaf. */
export function certManagerObjects({ namespace, caLifetime, leafLifetime }: InCluster): Manifest[] {
  const object = (entry: Entry, spec: object): WithSpec => ({
    ...header(entry, namespace),
    spec,
  });
  return [
    object(WEBHOOK.rootIssuer, { selfSigned: {} }),
    object(WEBHOOK.caCertificate, {
      isCA: true,
      commonName: 'stagedoor CA',
      secretName: SECRETS.certManagerCa.name,
      duration: duration(caLifetime ?? DEFAULT_LIFETIMES.caLifetime),
      // With the same key, a renewed CA still vouches for the leaf that is being served.
      privateKey: { ...KEY, rotationPolicy: 'Never' },
      issuerRef: { kind: 'Issuer', name: WEBHOOK.rootIssuer.name },
    }),
    object(WEBHOOK.caIssuer, { ca: { secretName: SECRETS.certManagerCa.name } }),
    object(WEBHOOK.certificate, {
      dnsNames: serviceDnsNames(namespace),
      secretName: SECRETS.certManager.name,
      ...(leafLifetime !== undefined && { duration: duration(leafLifetime) }),
      usages: ['digital signature', 'server auth'],
      privateKey: { ...KEY, rotationPolicy: 'Always' },
      issuerRef: { kind: 'Issuer', name: WEBHOOK.caIssuer.name },
    }),
  ];
}

/** As cert-manager writes one back, so that no tool sees a difference. */
function duration(seconds: number): string {
  return `${Math.floor(seconds / 3600)}h${Math.floor(seconds / 60) % 60}m${seconds % 60}s`;
}
