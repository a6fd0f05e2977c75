/** The releases of KWOK that a Stage can be judged for, oldest first. */
export const KWOK_VERSIONS = ['0.5', '0.6', '0.7', '0.8'] as const;

export type KwokVersion = (typeof KWOK_VERSIONS)[number];

export const LATEST_KWOK: KwokVersion = '0.8';

/** Whether `version` has what came with the release `added`. */
export function isAtLeast(version: KwokVersion, added: KwokVersion): boolean {
  return KWOK_VERSIONS.indexOf(version) >= KWOK_VERSIONS.indexOf(added);
}

/** The release that added each field of a Stage that 0.5 lacks. */
export const FIELD_ADDED_IN = {
  patches: '0.6',
  weightFrom: '0.6',
  cel: '0.7',
  jq: '0.7',
  steps: '0.8',
} as const satisfies Record<string, KwokVersion>;

/** The first release that heeds each field on Pods and Nodes. Other kinds had them all along. */
export const TYPED_HEED_FROM = {
  statusSubresource: '0.6',
  impersonation: '0.8',
} as const satisfies Record<string, KwokVersion>;

/** Before this release, the controller falls back on its own Stages if it is given none for Nodes or for Pods. */
export const NO_FALLBACK_STAGES_FROM: KwokVersion = '0.8';

/** The release that added each of jq's later builtins, by `name/arity`. The releases have gojq 0.12.14, 16, 17 and 19. */
export const JQ_FUNCTION_ADDED_IN: ReadonlyMap<string, KwokVersion> = new Map([
  ['ltrim/0', '0.6'],
  ['rtrim/0', '0.6'],
  ['trim/0', '0.6'],
  ['add/1', '0.7'],
  ['skip/2', '0.7'],
  ['toboolean/0', '0.8'],
  ['trimstr/1', '0.8'],
]);
