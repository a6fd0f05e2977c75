// The kinds that Kubernetes serves itself, from the snapshot that `npm run snapshot` writes.
import { createRequire } from 'node:module';
import * as z from 'zod';
import { remembered } from '../../core/remembered.ts';
import { OpenApiReader, wholeObject } from './from-openapi.ts';
import { type ApiResource, findIn, type KindReference, type ServedKind } from './resource.ts';
import type { Schema } from './schema.ts';

const snapshotFile = z.object({
  kinds: z.array(
    z.object({
      group: z.string(),
      version: z.string(),
      kind: z.string(),
      resource: z.string(),
      singular: z.string(),
      shortNames: z.array(z.string()),
      subresources: z.array(z.string()),
      namespaced: z.boolean(),
      goType: z.string(),
    }),
  ),
  definitions: z.unknown(),
});

class Snapshot {
  readonly file = snapshotFile.parse(createRequire(import.meta.url)('./snapshot.json'));
  readonly reader = new OpenApiReader(this.file.definitions);
  readonly resources = new Map<ServedKind, ApiResource>();
  readonly objectMeta = this.reader.named('io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta');
  readonly openKind = wholeObject({ type: 'object', fields: new Map(), open: true }, this.objectMeta);
}

let loaded: Snapshot | undefined;

/** It is read when the first Stage needs it, so that start-up and hooks do not pay for it. */
function snapshot(): Snapshot {
  return (loaded ??= new Snapshot());
}

/** Within a group, the preferred version comes first. */
export function builtInKinds(): readonly ServedKind[] {
  return snapshot().file.kinds;
}

export function findBuiltIn(reference: KindReference): ApiResource | undefined {
  const { file, reader, resources } = snapshot();
  const kind = findIn(file.kinds, reference);
  return kind && remembered(resources, kind, () => ({ ...kind, schema: reader.builtInKind(kind.goType) }));
}

/** One Go type, such as `io.k8s.api.core.v1.Container`. */
export function builtInType(name: string): Schema {
  return snapshot().reader.named(name);
}

export function objectMeta(): Schema {
  return snapshot().objectMeta;
}

/** The schema of a kind of which only the metadata is known. */
export function openKind(): Schema {
  return snapshot().openKind;
}
