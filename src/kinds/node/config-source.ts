import { defineRule, type Finding } from '../../core/finding.ts';
import { remove } from '../../core/fix.ts';
import { configMapKey, dnsLabel, dnsSubdomain, malformed } from '../../core/names.ts';
import { Path } from '../../core/path.ts';
import { nodeConfiguredBy, nodeWith, source } from './example.ts';
import type { ConfigSource, Node } from './schema.ts';

const noSubfield = defineRule({
  id: 'node/config-source',
  severity: 'deny',
  summary: 'A config source has no `configMap`.',
  explanation:
    'It is the only subfield there is. The API server prunes the retired `configMapRef`, so a source that used it arrives empty.',
  bad: nodeWith({ spec: { configSource: {} } }),
  good: nodeConfiguredBy(),
});

const badReference = defineRule({
  id: 'node/config-map',
  severity: 'deny',
  summary: "The ConfigMap's namespace or name is absent or malformed.",
  explanation: 'No such ConfigMap can exist, so the kubelet never gets its configuration.',
  bad: nodeConfiguredBy({ namespace: 'kube.system' }),
  good: nodeConfiguredBy(),
});

const unsafeKey = defineRule({
  id: 'node/config-key',
  severity: 'deny',
  summary: '`kubeletConfigKey` is absent, or is not a safe file name.',
  explanation:
    'The kubelet uses the key as a file name, and Kubernetes 1.21 checks it on update but not on create. The key is never rewritten and has no default: another name would read another file.',
  bad: nodeConfiguredBy({ kubeletConfigKey: '../etc/passwd' }),
  good: nodeConfiguredBy(),
});

const versionInSpec = defineRule({
  id: 'node/version-in-spec',
  severity: 'deny',
  fixable: true,
  summary: '`spec.configSource` sets `uid` or `resourceVersion`.',
  explanation: 'The spec names a ConfigMap; only the status records which version of it the kubelet saw.',
  bad: nodeConfiguredBy({ resourceVersion: '42' }),
  good: nodeConfiguredBy(),
});

const noVersionInStatus = defineRule({
  id: 'node/version-in-status',
  severity: 'deny',
  summary: 'A source in `status.config` lacks `uid` or `resourceVersion`.',
  explanation: 'Without both, the status does not say which configuration the kubelet runs.',
  bad: nodeWith({ status: { config: { active: source() } } }),
  good: nodeWith({ status: { config: { active: source({ uid: '7d1f', resourceVersion: '42' }) } } }),
});

const NAMES = [
  { field: 'namespace', noun: 'namespace', format: dnsLabel, rule: badReference },
  { field: 'name', noun: 'ConfigMap name', format: dnsSubdomain, rule: badReference },
  { field: 'kubeletConfigKey', noun: 'ConfigMap key', format: configMapKey, rule: unsafeKey },
] as const;

interface PlacedSource {
  readonly source: ConfigSource;
  readonly path: Path;
  readonly part: 'spec' | 'status';
}

export function* sourcesIn({ spec, status }: Node): Iterable<PlacedSource> {
  if (spec?.configSource)
    yield { source: spec.configSource, path: Path.spec.child('configSource'), part: 'spec' };
  for (const role of ['assigned', 'active', 'lastKnownGood'] as const) {
    const source = status?.config?.[role];
    if (source) yield { source, path: Path.status.child('config').child(role), part: 'status' };
  }
}

export function* checkConfigSources(node: Node): Iterable<Finding> {
  for (const placed of sourcesIn(node)) yield* checkConfigSource(placed);
}

function* checkConfigSource({ source: { configMap }, path, part }: PlacedSource): Iterable<Finding> {
  if (!configMap) {
    const fix = 'set configMap (it replaces the retired configMapRef), or remove the source';
    yield noSubfield.at(path, `names no ConfigMap; ${fix}`);
    return;
  }
  const at = path.child('configMap');
  for (const { field, noun, format, rule } of NAMES) {
    const name = configMap[field];
    if (!name)
      yield rule.at(at.child(field), `is required; give the ${noun} that holds the kubelet's configuration`);
    else if (!format.accepts(name)) yield rule.at(at.child(field), malformed(name, noun, format));
  }
  for (const field of ['uid', 'resourceVersion'] as const) {
    if (part === 'spec' && configMap[field]) {
      yield versionInSpec.at(at.child(field), 'is forbidden in spec; remove it', { fix: remove() });
    } else if (part === 'status' && !configMap[field]) {
      yield noVersionInStatus.at(at.child(field), `is required in status; copy the ConfigMap's ${field}`);
    }
  }
}
