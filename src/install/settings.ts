// What an installation is made from. It imports only types, so every command can afford it.
import type { Values } from './values.ts';

export const DEFAULT_NAMESPACE = 'stagedoor';

/** What every installation is told, wherever the webhook runs. */
export type AdmissionSettings = Pick<
  Values,
  'failurePolicy' | 'timeoutSeconds' | 'warnOnly' | 'kubeVersion' | 'crds'
>;

/** The webhook runs in pods. */
export interface InCluster extends Values {
  namespace: string;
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

/** The first releases to have what an installation uses, by default. */
export const SINCE = {
  disruptionBudgets: 21,
  unhealthyPodEviction: 27,
  matchLabelKeys: 27,
  matchConditions: 28,
};

/** The Y of a version such as `1.27` or `v1.27.3-eks-a5565ad`. */
export function minorOf(version: string): number | undefined {
  const minor = /^v?1\.(\d{1,3})($|[.+-])/.exec(version)?.[1];
  return minor === undefined ? undefined : Number(minor);
}

/** A cluster of unknown version is taken for a current one. */
export function clusterHas({ kubeVersion = '' }: AdmissionSettings, feature: keyof typeof SINCE): boolean {
  return (minorOf(kubeVersion) ?? Infinity) >= SINCE[feature];
}
