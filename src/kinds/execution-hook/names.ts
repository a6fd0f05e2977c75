import { defineRule, type Finding } from '../../core/finding.ts';
import { dnsLabel, dnsSubdomain, malformed } from '../../core/names.ts';
import type { Path } from '../../core/path.ts';
import { hookNaming } from './example.ts';

const badName = defineRule({
  id: 'execution-hook/name',
  severity: 'deny',
  summary: 'The name of an action, a pod or a container is absent or malformed.',
  explanation:
    'Nothing can have that name. Those of actions and pods are DNS subdomains; those of containers are DNS labels.',
  bad: hookNaming({ podName: 'pod/pg-0' }),
  good: hookNaming({ podName: 'pg-0' }),
});

export const duplicate = defineRule({
  id: 'execution-hook/duplicate',
  severity: 'deny',
  summary: 'A pod, a container or a status entry is listed twice.',
  explanation:
    'The status has one entry for each container, so a second run could not be told from the first.',
  bad: hookNaming({ podName: 'pg-0', containerNames: ['db'] }, { podName: 'pg-0', containerNames: ['wal'] }),
  good: hookNaming({ podName: 'pg-0', containerNames: ['db', 'wal'] }),
});

const FORMATS = { HookAction: dnsSubdomain, pod: dnsSubdomain, container: dnsLabel };

export function checkName(name: string | undefined, of: keyof typeof FORMATS, path: Path): Finding[] {
  if (!name) return [badName.at(path, `is required; give the name of a ${of}`)];
  return FORMATS[of].accepts(name) ? [] : [badName.at(path, malformed(name, `${of} name`, FORMATS[of]))];
}

/** Returns a function that notes a name, and gives the index at which it stood before, if it did. */
export function repeatFinder(): (name: string, index: number) => number | undefined {
  const firstIndexes = new Map<string, number>();
  return (name, index) => {
    const first = firstIndexes.get(name);
    if (first === undefined && name !== '') firstIndexes.set(name, index);
    return first;
  };
}
