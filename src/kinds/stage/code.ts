import type { Source } from '../../findings/rule.ts';

/** A jq program in a Stage, and what KWOK does with its result. */
export interface JqCode extends Source {
  readonly language: 'jq';
  readonly use: 'selector' | 'weight' | 'delay';
  /** A selector's operator as written; it may be absent or unknown. */
  readonly operator?: string | undefined;
}

export interface CelCode extends Source {
  readonly language: 'cel';
  readonly use: 'selector' | 'weight' | 'delay';
}

/** The maps in `metadata` that an object leaves out when they are empty. */
export type OptionalMap = 'labels' | 'annotations';

/** A template whose output KWOK reads as YAML and sends to the API server. */
export interface TemplateCode extends Source {
  readonly language: 'template';
  /** A `statusTemplate` is a patch with the root `status`. */
  readonly action: 'patch' | 'apply';
  /** As written, so it may be unknown; empty when absent, as are `root` and `subresource`. */
  readonly type: string;
  readonly root: string;
  readonly subresource: string;
  /** The maps that the Stage's match expressions test before the template runs. */
  readonly tested?: ReadonlySet<OptionalMap>;
}

export type Code = JqCode | CelCode | TemplateCode;
