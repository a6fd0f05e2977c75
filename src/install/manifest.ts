import { stringify } from 'yaml';
import type { Entry } from './inventory.ts';

/** An object as it is sent to the API server. */
export interface Manifest {
  apiVersion: string;
  kind: string;
  metadata: {
    name: string;
    namespace?: string;
    labels: Record<string, string>;
    annotations?: Record<string, string>;
  };
}

export const NAME_LABEL = 'app.kubernetes.io/name';
export const LABELS = { [NAME_LABEL]: 'stagedoor' };

/** What every object starts with. `namespace` is left out where the kind has none. */
export function header(entry: Entry, namespace?: string, annotations: Record<string, string> = {}): Manifest {
  const { apiVersion, kind, name, namespaced } = entry;
  const metadata = {
    name,
    ...(namespaced && { namespace }),
    labels: LABELS,
    ...(Object.keys(annotations).length > 0 && { annotations }),
  };
  return { apiVersion, kind, metadata };
}

export function toYaml(objects: object[]): string {
  // kubectl reads YAML 1.1, in which a bare `yes` or `on` is no text.
  const options = { compat: 'yaml-1.1', aliasDuplicateObjects: false, lineWidth: 0 };
  return objects.map((object) => stringify(object, options)).join('---\n');
}
