import type { TlsMode } from '../tls/names.ts';

/** What every installation is told, wherever the webhook runs. */
export interface AdmissionSettings {
  /** What becomes of a write while we cannot be reached. A kind may insist on `ignore`. */
  failurePolicy: 'fail' | 'ignore';
  warnOnly: boolean;
  /** The Y of Kubernetes 1.Y. If absent, a current release. */
  kubeMinor?: number | undefined;
  crds: boolean;
}

/** The webhook runs in pods. */
export interface InCluster extends AdmissionSettings {
  image: string;
  namespace: string;
  tls: TlsMode;
  replicas: number;
  nodeSelector: Record<string, string>;
  pullSecrets: string[];
  /** The text of a policy file. */
  policy?: string | undefined;
}

/** The webhook runs somewhere else, and the API server calls it by URL. */
export interface AtUrl extends AdmissionSettings {
  /** With no slash at its end. */
  url: string;
  /** The CAs to trust, in PEM. */
  authority: string;
}

export const DEFAULTS = {
  failurePolicy: 'fail',
  warnOnly: false,
  crds: true,
  namespace: 'stagedoor',
  tls: 'self-managed',
  replicas: 2,
  nodeSelector: {},
  pullSecrets: [],
} satisfies Omit<InCluster, 'image'>;

/** The first releases to have what an installation uses, by default. */
export const SINCE = { disruptionBudgets: 21, unhealthyPodEviction: 27, matchConditions: 28 };

/** The Y of a version such as `1.27` or `v1.27.3-eks-a5565ad`. */
export function minorOf(version: string): number | undefined {
  const minor = /^v?1\.(\d{1,3})($|[.+-])/.exec(version)?.[1];
  return minor === undefined ? undefined : Number(minor);
}

export function clusterHas(
  { kubeMinor = Infinity }: AdmissionSettings,
  feature: keyof typeof SINCE,
): boolean {
  return kubeMinor >= SINCE[feature];
}
