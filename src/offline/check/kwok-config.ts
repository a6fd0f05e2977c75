// Stages that KWOK reads from a config file. No API server sees them, so nothing fills in or checks a field.
import type { Finding } from '../../core/finding.ts';
import { setTo } from '../../core/fix.ts';
import { Path } from '../../core/path.ts';
import { at } from '../../kubernetes/json.ts';
import { isAtLeast, type KwokVersion, NO_FALLBACK_STAGES_FROM } from '../../kwok/releases.ts';
import { API_GROUP } from '../../kwok/stage.ts';
import { entryOf, winningEntries, type YamlScalar } from '../../languages/yaml/tree.ts';
import { MANIFEST } from '../input/files.ts';
import { type FileObject, objectsMentioning } from '../input/objects.ts';
import type { Source } from '../input/source.ts';
import { builtInStagesOff, noApiGroup } from './rules.ts';

const STAGE_GROUP = 'kwok.x-k8s.io';
const CONFIG_GROUP = `config.${STAGE_GROUP}`;

/** The kinds that KWOK has controllers and built-in Stages for. */
const TYPED = ['Node', 'Pod'];

export interface ConfigMapEntry {
  readonly key: YamlScalar;
  readonly value: YamlScalar;
  /** False for a script or a page of text. */
  readonly isManifest: boolean;
}

/** The entries of a ConfigMap that may hold Stages. */
export function entriesWithStages({ apiVersion, kind, node }: FileObject): ConfigMapEntry[] {
  const data = apiVersion === 'v1' && kind === 'ConfigMap' ? entryOf(node, 'data')?.value : undefined;
  if (data?.type !== 'map') return [];
  return [...winningEntries(data).values()].flatMap(({ name, key, value }) => {
    if (value.type !== 'scalar' || !value.text.includes(STAGE_GROUP) || !/kind\W+stage/i.test(value.text))
      return [];
    const firstLine = /^(?!#|---)\S.*/m.exec(value.text)?.[0] ?? '';
    return { key, value, isManifest: MANIFEST.test(name) || /^(?:apiVersion:|kind:|\{)/.test(firstLine) };
  });
}

export class KwokConfig {
  /** The kinds that lose their built-in Stages and get no others. It is emptied once that is reported. */
  private withoutStages: string[] = [];

  /** A file counts as a config only if it has one of KWOK's own documents, or lies in a ConfigMap. */
  static of(source: Source, isInConfigMap: boolean, version: KwokVersion): KwokConfig | undefined {
    const settings = [...objectsMentioning(source, CONFIG_GROUP)].filter(
      ({ apiVersion, kind }) => apiVersion?.startsWith(CONFIG_GROUP) && kind?.startsWith('Kwok'),
    );
    if (settings.length === 0 && !isInConfigMap) return undefined;
    const config = new KwokConfig();
    if (isAtLeast(version, NO_FALLBACK_STAGES_FROM) && settings.some(hasBuiltInStages)) {
      const targets = new Set(Array.from(objectsMentioning(source, STAGE_GROUP), targetKindOf));
      config.withoutStages = TYPED.filter((kind) => !targets.has(kind));
    }
    return config;
  }

  *check(object: FileObject): Iterable<Finding> {
    if (object.kind !== 'Stage') return;
    const lost = this.withoutStages.splice(0);
    if (lost.length > 0) {
      const effect = lost.includes('Node') ? 'no Node gets ready and no Pod is scheduled' : 'no Pod starts';
      yield builtInStagesOff.at(
        Path.root.child('kind'),
        `any Stage in a kwokctl config turns off all the built-in ones, and none here is for ${lost.join('s or ')}s, so ${effect}; add KWOK's stock Stages to the config`,
      );
    }
    const kind = targetKindOf(object) ?? '';
    const apiGroup = at(object.value, 'spec', 'resourceRef', 'apiGroup');
    if (TYPED.includes(kind) && (apiGroup ?? null) === null) {
      yield noApiGroup.at(
        API_GROUP,
        `is not filled in for a config file, so KWOK uses its generic controller, which has no ${kind} functions and acts on unmanaged nodes too; write "apiGroup: v1"`,
        { fix: setTo('v1') },
      );
    }
  }
}

/** kwokctl adds its built-in Stages to a config that has none, unless Stages come from the cluster. */
function hasBuiltInStages({ kind, value }: FileObject): boolean {
  return kind === 'KwokctlConfiguration' && ![at(value.options, 'enableCRDs')].flat().includes('Stage');
}

function targetKindOf(object: FileObject): string | undefined {
  return object.kind === 'Stage' ? object.textAt('spec', 'resourceRef', 'kind') : undefined;
}
