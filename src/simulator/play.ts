// One play of one Stage: its actions in order, as KWOK's controller sends them.
import { isDeepStrictEqual } from 'node:util';
import type { Finding } from '../core/finding.ts';
import { Path } from '../core/path.ts';
import { printable, quote } from '../core/wording.ts';
import { type JsonObject, listAt, recordAt, sizeOf, textAt } from '../kubernetes/json.ts';
import type { SchemaSources } from '../kubernetes/resolve.ts';
import type { KindReference } from '../kubernetes/schema/resource.ts';
import { isGoType } from '../kubernetes/schema/schema.ts';
import { whyNotApplied } from '../kubernetes/served.ts';
import { decode, type DroppedField } from '../kubernetes/storage/decode.ts';
import { type Patch, patched } from '../kubernetes/storage/patches.ts';
import { Rejection } from '../kubernetes/storage/rejection.ts';
import type { Storage, Written } from '../kubernetes/storage/storage.ts';
import { type Action, implicitType, type PatchAction, pathOf } from '../kwok/actions.ts';
import type { RunContext } from '../kwok/runtime/context.ts';
import { APPLY_TYPES, type Finalizers, PATCH_TYPES } from '../kwok/stage.ts';
import { targetOf } from '../kwok/target.ts';
import { finalizerOperations } from './finalizers.ts';
import { RenderedPatch, renderPatch } from './render.ts';
import { failed } from './rules.ts';
import { attributeErrorsTo, type Report, type Stage } from './stage.ts';

/** An action as it was rendered, whether or not it was sent. */
export type RenderedAction =
  | { readonly op: 'event'; readonly type: string; readonly reason: string; readonly message: string }
  | {
      readonly op: 'patch' | 'apply';
      readonly type: string;
      readonly subresource: string;
      readonly data: unknown;
    }
  | { readonly op: 'delete' };

/** Where the object is stored, and where an `apply` stores others. */
export interface Stores {
  readonly own: Storage;
  readonly schemas: SchemaSources;
  of(kind: KindReference): Storage;
}

export class Player {
  readonly actions: RenderedAction[] = [];
  /** About how many bytes they take as JSON. */
  size = 0;
  /** The object after each write that changed it. */
  private readonly versions: JsonObject[] = [];
  deleted = false;
  sentPatch = false;
  failure: Finding | undefined;

  constructor(
    private readonly stage: Stage,
    private readonly matched: JsonObject,
    /** The stored object. Templates, finalizer steps and KWOK's check of a patch all see `matched` instead. */
    public object: JsonObject,
    private readonly stores: Stores,
    private readonly report: Report,
  ) {}

  /** What was stored between the writes. */
  get halfWritten(): JsonObject[] {
    return this.versions.slice(0, -1);
  }

  /** A failed action ends the play, and the earlier ones stand. */
  play(context: RunContext): void {
    for (const action of this.stage.actions) {
      this.failure = attributeErrorsTo(this.stage, action.path, () => this.perform(action, context));
      if (this.failure) break;
    }
    if (this.failure) this.reportAll([this.failure]);
  }

  private perform(action: Action, context: RunContext): Finding | undefined {
    switch (action.type) {
      case 'event': {
        const { type = '', reason = '', message = '' } = action.body;
        this.record({ op: 'event', type, reason, message });
        return undefined;
      }
      case 'delete':
        this.record({ op: 'delete' });
        if (!this.deleted) this.store(this.stores.own.delete(this.object, context.now, 0));
        return undefined;
      case 'finalizers':
        return rejected(
          () => this.changeFinalizers(action.body, context.now),
          ({ message, path, value }) =>
            failed.at(action.path, message, { subject: [path?.pointer(), value] }),
        );
      default:
        return this.renderAndSend(action, context);
    }
  }

  private changeFinalizers(finalizers: Finalizers, now: number): void {
    const data = finalizerOperations(listAt(this.matched, 'metadata', 'finalizers'), finalizers);
    if (data.length === 0) return;
    this.record({ op: 'patch', type: 'json', subresource: '', data });
    this.patch({ type: 'json', subresource: '', data }, now);
  }

  private renderAndSend(action: PatchAction, context: RunContext): Finding | undefined {
    const stage = this.stage;
    const { template: text = '', root = '', subresource = '' } = action.body;
    const type = action.body.type || implicitType(action.type, stage.target);
    const patchType = PATCH_TYPES.find((known) => known === type);
    if (action.type === 'patch' ? !patchType : !APPLY_TYPES.includes(type))
      return failed.at(pathOf(action, 'type'), `KWOK knows no ${action.type} of the type ${quote(type)}`);
    const source = { text, path: pathOf(action, 'template') };
    const rendered = attributeErrorsTo(stage, source, () => renderPatch(source, root, context));
    if (!(rendered instanceof RenderedPatch)) return failed.within(source, rendered);

    const send = (): void => {
      const [data, before] = [rendered.data(type), this.object];
      this.record({ op: action.type, type, subresource, data });
      const dropped =
        action.type === 'patch' && patchType
          ? this.patch({ type: patchType, subresource, data }, context.now)
          : this.apply(recordAt(data), type, subresource, context.now);
      this.reportAll(rendered.placeholders());
      this.reportAll(rendered.dropped(dropped));
      if (type === 'merge' && listAt(data, 'status', 'conditions').length > 0)
        this.reportAll(
          rendered.lostConditions(before, this.object, isGoType(this.stores.own.resource.schema)),
        );
    };
    return rejected(send, ({ message, path, value }) => rendered.finding(failed, message, path, value));
  }

  /** KWOK first tries a patch on the object that it matched, and does not send one that changes nothing there. */
  private patch(patch: Patch, now: number): readonly DroppedField[] {
    if (this.deleted) return [];
    const [matched, storage] = [this.matched, this.stores.own];
    const { schema } = storage.resource;
    const draft = patched(matched, patch, schema);
    const decoded =
      this.stage.target.typed && patch.type !== 'json' ? decode(draft, schema, matched) : undefined;
    if (isDeepStrictEqual(decoded?.object ?? draft, matched)) return decoded?.dropped ?? [];
    this.sentPatch = true;
    return this.store(storage.patch(this.object, patch, now, this.object === matched ? decoded : undefined));
  }

  /** KWOK tries to create the object before it patches it. Another object has no part in this one's lifecycle. */
  private apply(data: JsonObject, type: string, subresource: string, now: number): readonly DroppedField[] {
    const [apiGroup, kind] = [textAt(data, 'apiVersion'), textAt(data, 'kind')];
    if (apiGroup === '' || kind === '') throw new Rejection('an applied object needs apiVersion and kind');
    const { name, generateName, namespace } = recordAt(data, 'metadata');
    if (!name && !generateName) throw new Rejection('an applied object needs metadata.name');
    const target = targetOf({ apiGroup, kind });
    const unserved = whyNotApplied(target, this.stores.schemas);
    if (unserved) throw new Rejection(unserved, Path.root.child('kind'));
    const storage = this.stores.of(target);
    const own = recordAt(this.object, 'metadata');
    if (storage === this.stores.own && name === own.name && (namespace ?? own.namespace) === own.namespace) {
      if (subresource === '') storage.tryCreate(data, textAt(own, 'uid'), now);
      return this.deleted ? [] : this.store(storage.apply(this.object, { type, subresource, data }, now));
    }
    const isKnown = storage.resource.resource !== '';
    if (isKnown && storage.resource.namespaced && !namespace && !own.namespace)
      throw new Rejection(
        `an applied ${printable(kind)} needs metadata.namespace, since this object has none to give it`,
      );
    const uid = textAt(own, 'uid');
    const created = subresource === '' ? storage.tryCreate(data, uid, now) : storage.create(data, uid, now);
    return created.dropped ?? [];
  }

  /** An action that nests too deeply is a limit of the play, and is never recorded. */
  private record(action: RenderedAction): void {
    this.size += sizeOf(action);
    this.actions.push(action);
  }

  private store({ object, deleted = false, dropped = [] }: Written): readonly DroppedField[] {
    if (object !== this.object) this.versions.push(object);
    [this.object, this.deleted] = [object, deleted];
    return dropped;
  }

  private reportAll(findings: Iterable<Finding>): void {
    for (const finding of findings) this.report({ stage: this.stage, finding });
  }
}

function rejected(work: () => void, describe: (rejection: Rejection) => Finding): Finding | undefined {
  try {
    work();
    return undefined;
  } catch (error) {
    if (error instanceof Rejection) return describe(error);
    throw error;
  }
}
