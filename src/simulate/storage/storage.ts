// The API server, as one kind's objects meet it: create, patch and delete.
import { isDeepStrictEqual } from 'node:util';
import { Path } from '../../findings/path.ts';
import { Unsupported } from '../../languages/problem.ts';
import { BUILT_IN_GROUPS } from '../../schema/built-in-groups.ts';
import { type ApiResource, apiVersionOf } from '../../schema/resource.ts';
import { printable, quote } from '../../text/printable.ts';
import {
  at,
  isTerminating,
  type JsonObject,
  listAt,
  recordAt,
  textAt,
  timestamp,
  withFields,
  withMetadata,
} from '../json.ts';
import { validateCustom } from './crd-validation.ts';
import { Decoder, type DroppedField, isGoType } from './decode.ts';
import { fill, withCreateDefaults, withWriteDefaults } from './defaults.ts';
import { type Patch, patched } from './patches.ts';
import { Rejection } from './rejection.ts';
import { validateEnums, validateMetadata, validatePodSpec } from './validate.ts';

export interface Written {
  /** The very object that was stored before, if the write changed nothing. */
  readonly object: JsonObject;
  /** The object is gone, and `object` is its last state. */
  readonly deleted?: boolean;
  readonly dropped?: readonly DroppedField[];
}

export class Storage {
  /** The kind's name if it is built in, since a CRD may call its kind Pod too. */
  readonly #builtIn: string;

  constructor(readonly resource: ApiResource) {
    this.#builtIn = isGoType(resource.schema) ? resource.kind : '';
  }

  /** Completes a new object, and keeps what it already has, even its status. */
  create(written: JsonObject, uid: string, now: number): Written {
    const { group, kind, namespaced, schema } = this.resource;
    const decoder = new Decoder();
    const metadata = {
      name: `${textAt(written, 'metadata', 'generateName') || `${kind.toLowerCase()}-`}${uid.slice(-5)}`,
      namespace: namespaced ? 'default' : undefined,
      uid,
      resourceVersion: '1',
      generation: group !== '' || kind === 'Pod' ? 1 : undefined,
      creationTimestamp: timestamp(now),
    };
    const whole = fill(decoder.object(written, schema), {
      apiVersion: apiVersionOf(this.resource),
      kind,
      metadata,
    });
    const object = withWriteDefaults(this.#builtIn, withCreateDefaults(this.#builtIn, whole), {}, now);
    return { object, dropped: decoder.dropped };
  }

  /** `draft` is the patch applied to `stored`, where the caller has that already. */
  patch(stored: JsonObject, patch: Patch, now: number, draft?: JsonObject): Written {
    const { schema } = this.resource;
    this.#route(patch);
    const decoder = new Decoder();
    const sent = decoder.object(draft ?? patched(stored, patch, schema), schema, stored);
    const { object: taken, dropped = [] } = this.#take(sent, stored, patch.subresource);
    const changed = withWriteDefaults(this.#builtIn, withServerFields(taken, stored), stored, now);
    const result = { object: stored, dropped: [...decoder.dropped, ...dropped] };
    if (isDeepStrictEqual(changed, stored)) return result;
    this.validate(changed, stored);
    const object = revised(changed, stored, !this.#hasStatus());
    const isDue = isTerminating(object) && !at(object, 'metadata', 'deletionGracePeriodSeconds');
    return { ...result, object, deleted: isDue && this.finalizersOf(object).length === 0 };
  }

  /** KWOK gives a grace period of 0. A user gives none, so that a Pod that still runs gets its own. */
  delete(stored: JsonObject, now: number, gracePeriod?: 0): Written {
    const isRunning =
      this.#builtIn === 'Pod' && !/^(Succeeded|Failed)$/.test(textAt(stored, 'status', 'phase'));
    const seconds =
      gracePeriod ?? (isRunning ? Number(at(stored, 'spec', 'terminationGracePeriodSeconds')) : 0);
    if (seconds === 0 && this.finalizersOf(stored).length === 0) return { object: stored, deleted: true };
    if (isTerminating(stored) && !at(stored, 'metadata', 'deletionGracePeriodSeconds'))
      return { object: stored };
    const marked = withMetadata(stored, {
      deletionTimestamp: timestamp(now + Math.min(seconds, 2 ** 31) * 1000),
      deletionGracePeriodSeconds: seconds,
    });
    const status = { ...recordAt(stored, 'status'), phase: 'Terminating' };
    return { object: revised(this.#builtIn === 'Namespace' ? { ...marked, status } : marked, stored, false) };
  }

  /** What keeps a deleted object in place. */
  finalizersOf(object: JsonObject): string[] {
    const own = this.#builtIn === 'Namespace' ? listAt(object, 'spec', 'finalizers') : [];
    return [...listAt(object, 'metadata', 'finalizers'), ...own].map(String);
  }

  /** `old` is empty for a new object. */
  validate(object: JsonObject, old: JsonObject): void {
    const { group, schema, openApi } = this.resource;
    validateMetadata(object, old, group === '');
    if (openApi) validateCustom(object, old, openApi);
    else validateEnums(object, old, schema, Path.root);
    if (this.#builtIn === 'Pod' && old.spec) validatePodSpec(recordAt(object, 'spec'), recordAt(old, 'spec'));
  }

  #hasStatus(): boolean {
    return this.resource.subresources.includes('status');
  }

  #route({ type, subresource }: Patch): void {
    const { group, kind, subresources, openApi } = this.resource;
    if (subresource !== '' && !subresources.includes(subresource)) {
      const fix = subresource === 'status' ? '; send the patch to the main resource' : '';
      throw new Rejection(`a ${printable(kind)} has no subresource ${quote(subresource)}${fix}`);
    }
    if (type === 'strategic' && (openApi || !BUILT_IN_GROUPS.has(group)))
      throw new Rejection('a custom resource takes no strategic patch; write "type: merge"');
    if (!['', 'status'].includes(subresource) && (subresource !== 'scale' || openApi))
      throw new Unsupported(0, `the subresource ${quote(subresource)}`);
  }

  /** The main resource and each subresource take their own parts of an object, and leave the others as stored. */
  #take(sent: JsonObject, stored: JsonObject, subresource: string): Written {
    const others = (value: JsonObject, before: JsonObject, ...taken: string[]): string[] =>
      Object.keys({ ...value, ...before }).filter((name) => !taken.includes(name));
    const inside = (part: string, names: string[]): Path[] =>
      names.map((name) => Path.root.child(part).child(name));
    const whole = (names: string[]): Path[] => names.map((name) => Path.root.child(name));
    let ignored = whole(this.#hasStatus() ? ['status'] : []);
    if (subresource === 'scale') {
      const spec = others(recordAt(sent, 'spec'), recordAt(stored, 'spec'), 'replicas');
      ignored = [...whole(others(sent, stored, 'spec')), ...inside('spec', spec)];
    } else if (subresource === 'status') {
      const metadata = inside('metadata', KEPT_FROM_STATUS.get(this.#builtIn) ?? []);
      ignored = [...whole(others(sent, stored, 'status', this.#builtIn && 'metadata')), ...metadata];
    }
    const reason = (): string =>
      subresource === ''
        ? 'the main resource ignores it; write "subresource: status"'
        : `the ${subresource} subresource ignores it; send it in a patch with no subresource`;
    const differs = (path: Path): boolean =>
      !isDeepStrictEqual(at(sent, ...path.segments()), at(stored, ...path.segments()));
    return {
      object: ignored.reduce((object, path) => restore(object, stored, path.segments().map(String)), sent),
      dropped: ignored.filter(differs).map((path) => ({ path, reason })),
    };
  }
}

/** The status subresource of a built-in kind takes metadata too, but for these fields. */
const KEPT_FROM_STATUS = new Map([
  ['Deployment', ['labels']],
  ['Pod', ['ownerReferences']],
]);

function restore(object: JsonObject, stored: JsonObject, [name = '', ...rest]: string[]): JsonObject {
  const value =
    rest.length > 0 ? restore(recordAt(object, name), recordAt(stored, name), rest) : at(stored, name);
  return value === at(object, name) ? object : withFields(object, { [name]: value });
}

/** A write cannot change these, and is not refused for trying. */
function withServerFields(object: JsonObject, stored: JsonObject): JsonObject {
  const names = ['creationTimestamp', 'generation', 'resourceVersion'];
  if (isTerminating(stored)) names.push('deletionTimestamp', 'deletionGracePeriodSeconds');
  return names.reduce((result, name) => restore(result, stored, ['metadata', name]), object);
}

/** Counts a change. The generation follows all but metadata and, unless `withStatus` is set, status. */
function revised(object: JsonObject, stored: JsonObject, withStatus: boolean): JsonObject {
  const { generation, resourceVersion } = recordAt(stored, 'metadata');
  const counted = Object.keys({ ...object, ...stored }).filter(
    (name) => name !== 'metadata' && (withStatus || name !== 'status'),
  );
  const isNew =
    isTerminating(object) !== isTerminating(stored) ||
    counted.some((name) => !isDeepStrictEqual(object[name], stored[name]));
  return withMetadata(object, {
    resourceVersion: String((Number(resourceVersion) || 0) + 1),
    generation: typeof generation === 'number' && isNew ? generation + 1 : generation,
  });
}
