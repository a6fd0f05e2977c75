/** The releases of KWOK that a Stage can be judged for, oldest first. */
export const KWOK_VERSIONS = ['0.5', '0.6', '0.7', '0.8'] as const;

export type KwokVersion = (typeof KWOK_VERSIONS)[number];

export const LATEST_KWOK: KwokVersion = '0.8';

/** Whether `version` has what came with the release `added`. */
export function isAtLeast(version: KwokVersion, added: KwokVersion): boolean {
  return KWOK_VERSIONS.indexOf(version) >= KWOK_VERSIONS.indexOf(added);
}
