// What the API server does when an object of one kind is created, patched or deleted.
import { isDeepStrictEqual } from 'node:util';
import {
  at,
  changedKeys,
  isTerminating,
  type JsonObject,
  listAt,
  recordAt,
  textAt,
  timestamp,
  withFields,
  withMetadata,
} from '../json.ts';
import { type ApiResource, apiVersionOf, builtInName } from '../schema/resource.ts';
import { validateCustom } from './crd-validation.ts';
import { decode, type Decoded, type DroppedField } from './decode.ts';
import { fill, withCreateDefaults, withWriteDefaults } from './defaults.ts';
import { merge, type Patch, patched } from './patches.ts';
import { invalid } from './rejection.ts';
import { route, take } from './subresources.ts';
import { validateInvariants, validateMetadata, validatePodSpec, validateScalars } from './validate.ts';

export interface Written {
  /** The very object that was stored before, if the write changed nothing. */
  readonly object: JsonObject;
  /** The object is gone, and `object` is its last state. */
  readonly deleted?: boolean;
  readonly dropped?: readonly DroppedField[];
}

interface Applied {
  readonly type: string;
  readonly subresource: string;
  readonly data: JsonObject;
}

const NO_GENERATION = /^(|(coordination|rbac\.authorization|storage)\.k8s\.io)$/;

export class Storage {
  private readonly builtIn: string;

  constructor(readonly resource: ApiResource) {
    this.builtIn = builtInName(resource);
  }

  /** Completes a new object, and keeps what it already has, even its status. */
  create(written: JsonObject, uid: string, now: number): Written {
    const { group, kind, namespaced, schema } = this.resource;
    const { object: read, dropped } = decode(written, schema);
    const name = `${textAt(written, 'metadata', 'generateName') || `${kind.toLowerCase()}-`}${uid.slice(-5)}`;
    const metadata = {
      namespace: namespaced ? 'default' : undefined,
      uid,
      resourceVersion: '1',
      generation: kind === 'Pod' || !NO_GENERATION.test(group) ? 1 : undefined,
      creationTimestamp: timestamp(now),
    };
    const named = fill(read, { apiVersion: apiVersionOf(this.resource), kind, metadata: { name } });
    const whole = fill(withCreateDefaults(this.builtIn, named), { metadata });
    return { object: withWriteDefaults(this.builtIn, whole, {}, now), dropped };
  }

  /** Validates a new object, which the API server does even if one of that name exists. Only a Node keeps its status. */
  tryCreate(written: JsonObject, uid: string, now: number): Written {
    const created = this.create(written, uid, now);
    this.validate(
      this.builtIn === 'Node' ? created.object : withFields(created.object, { status: undefined }),
      {},
    );
    return created;
  }

  /** Sends a whole object as a patch. Server-side apply merges it too, but refuses a field that the kind lacks. */
  apply(stored: JsonObject, { type, subresource, data }: Applied, now: number): Written {
    const [unknown] = type === 'apply' ? decode(data, this.resource.schema).dropped : [];
    if (unknown) throw invalid(unknown.path, undefined, `fails an apply: ${unknown.reason()}`);
    const merges = type === 'strategic' || (type === 'apply' && this.builtIn !== '');
    return this.patch(stored, { type: merges ? 'strategic' : 'merge', subresource, data }, now);
  }

  /** `decoded` is the patched object, where the caller has that already. */
  patch(stored: JsonObject, patch: Patch, now: number, decoded?: Decoded): Written {
    const { schema } = this.resource;
    route(patch, this.resource);
    const sent = decoded ?? decode(patched(stored, patch, schema), schema, stored);
    const { taken, ignored } = take(sent.object, stored, patch.subresource, this.resource);
    const changed = withWriteDefaults(this.builtIn, taken, stored, now);
    const dropped = [...sent.dropped, ...ignored];
    if (isDeepStrictEqual(changed, stored)) return { object: stored, dropped };
    this.validate(changed, stored, patch.subresource);
    const object = this.revised(changed, stored, patch.subresource);
    const isDue = isTerminating(object) && !at(object, 'metadata', 'deletionGracePeriodSeconds');
    return { object, dropped, deleted: isDue && this.finalizersOf(object).length === 0 };
  }

  /** KWOK gives a grace period of 0. A user gives none, so that a Pod that still runs gets its own. */
  delete(stored: JsonObject, now: number, gracePeriod?: 0): Written {
    const isRunning =
      this.builtIn === 'Pod' && !/^(Succeeded|Failed)$/.test(textAt(stored, 'status', 'phase'));
    const seconds =
      gracePeriod ?? (isRunning ? Number(at(stored, 'spec', 'terminationGracePeriodSeconds')) : 0);
    if (seconds === 0 && this.finalizersOf(stored).length === 0) return { object: stored, deleted: true };
    if (isTerminating(stored) && !at(stored, 'metadata', 'deletionGracePeriodSeconds'))
      return { object: stored };
    const deletionTimestamp = timestamp(now + Math.min(seconds, 2 ** 31) * 1000);
    const marked =
      this.builtIn === 'Namespace'
        ? merge(stored, { metadata: { deletionTimestamp }, status: { phase: 'Terminating' } })
        : withMetadata(stored, { deletionTimestamp, deletionGracePeriodSeconds: seconds });
    return { object: this.revised(marked, stored) };
  }

  /** What keeps a deleted object in place. */
  finalizersOf(object: JsonObject): string[] {
    const own = this.builtIn === 'Namespace' ? listAt(object, 'spec', 'finalizers') : [];
    return [...listAt(object, 'metadata', 'finalizers'), ...own].map(String);
  }

  /** `old` is empty for a new object. */
  validate(object: JsonObject, old: JsonObject, subresource = ''): void {
    const { openApi } = this.resource;
    validateMetadata(object, old);
    validateScalars(object, old, this.resource);
    validateInvariants(object, old, this.resource);
    if (openApi) validateCustom(object, old, openApi);
    if (this.builtIn === 'Pod' && old.spec)
      validatePodSpec(recordAt(object, 'spec'), recordAt(old, 'spec'), subresource);
  }

  /** Raises the resourceVersion, and also the generation if more than metadata or status has changed. */
  private revised(object: JsonObject, stored: JsonObject, subresource = ''): JsonObject {
    const { generation, resourceVersion } = recordAt(stored, 'metadata');
    const uncounted = ['metadata', ...(this.resource.subresources.includes('status') ? ['status'] : [])];
    const counted = changedKeys(stored, object)
      .filter((name) => !uncounted.includes(name))
      .map((name) => [name]);
    if (this.builtIn === 'Deployment' && subresource === '') counted.push(['metadata', 'annotations']);
    const isNew =
      isTerminating(object) !== isTerminating(stored) ||
      counted.some((path) => !isDeepStrictEqual(at(object, ...path), at(stored, ...path)));
    return withMetadata(object, {
      resourceVersion: String((Number(resourceVersion) || 0) + 1),
      generation: typeof generation === 'number' && isNew ? generation + 1 : generation,
    });
  }
}
