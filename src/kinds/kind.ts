import * as z from 'zod';
import type { Finding, Rule } from '../core/finding.ts';
import type { Path } from '../core/path.ts';
import type { Account, ClusterFacts } from '../kubernetes/facts.ts';
import type { Permission } from '../kubernetes/permission.ts';
import type { SchemaSources } from '../kubernetes/resolve.ts';
import type { Schema } from '../kubernetes/schema/schema.ts';
import { schemaOf } from '../kubernetes/schema/zod.ts';
import type { KwokVersion } from '../kwok/releases.ts';
import type { Default } from './default.ts';

/** What a policy file tells the rules and defaults. */
export interface Settings {
  /** The release of KWOK to judge for. */
  readonly kwokVersion: KwokVersion;
  /** Template functions that a fork of KWOK adds. */
  readonly templateFunctions: ReadonlySet<string>;
  /** For HookActions that set none. */
  readonly hookActionTimeoutSeconds?: number | undefined;
  /** The account that KWOK runs as, whose permissions `--cluster` compares with what a Stage needs. */
  readonly kwokServiceAccount: Account;
}

/** All that the webhook, its configurations and its CRDs need to know of a kind. */
export interface Kind<Value = unknown> {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
  readonly resource: string;
  readonly namespaced: boolean;
  /** Set where the CRD is ours to install. */
  readonly crd?: { readonly shortNames: readonly string[]; readonly columns: readonly Column[] };

  readonly schema: z.ZodType<Value>;
  readonly fields: Schema;
  /** The top-level fields that say what the user wants: `spec`, for most kinds. */
  readonly specFields: readonly string[];
  /** Whether writes to the status subresource are sent to us. */
  readonly judgesStatus: boolean;

  /** Set where a cluster cannot run without the kind: a failure of ours must then admit the write. */
  readonly failsOpen?: boolean;
  /** Set where the API server may drop the judged fields between the two phases of admission. */
  readonly judgedWhenMutating?: boolean;
  /** A CEL condition for the writes worth sending to us. Without one, those that change more than metadata. */
  readonly sendOnlyIf?: { readonly name: string; readonly expression: string };

  defaults(value: Value, settings: Settings, old?: Value): Iterable<Default>;
  check(value: Value, settings: Settings, sources: SchemaSources): Iterable<Finding>;
  /** Warnings about a change itself, which neither version of the object shows. */
  checkUpdate?(value: Value, old: Value): Iterable<Finding>;
  readonly cluster: ClusterRules<Value>;
}

/** The rules that run only with `--cluster`. */
export interface ClusterRules<Value> {
  /** What its author must be allowed: asked on create, and when an update changes the top-level `field`. */
  readonly author?: {
    readonly field: string;
    needs(value: Value, namespace: string, context: AuthorContext): Iterable<RequiredPermission>;
  };
  check?(value: Value, context: ClusterContext<Value>): Iterable<Finding>;
}

/** A permission that an object's author must hold, because a controller will use it on their behalf. */
export interface RequiredPermission {
  readonly permission: Permission;
  /** A permission that includes this one and others like it, so that one review can settle them all. */
  readonly wider: Permission;
  readonly rule: Rule;
  readonly path: Path;
  /** Why it is needed, where the field does not show that. It follows "needed because". */
  readonly because?: string;
  /** What the author can do, other than be granted the permission. */
  readonly otherwise?: string;
}

export interface AuthorContext {
  readonly facts: ClusterFacts;
  readonly settings: Settings;
}

export interface ClusterContext<Value> extends AuthorContext {
  /** The stored value, on an update. It is read only if a rule asks for it. */
  readonly old: () => Value | undefined;
}

/** A column of `kubectl get`. */
interface Column {
  readonly name: string;
  readonly type: 'string' | 'integer';
  readonly jsonPath: string;
}

export function defineKind<Value>(kind: Omit<Kind<Value>, 'fields'>): Kind<Value> {
  return { ...kind, schema: z.compile(kind.schema), fields: schemaOf(kind.schema) };
}
