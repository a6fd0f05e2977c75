// Rules about how a file is written. The webhook loads these declarations too, so that it can share a policy
// file with CI.
import { defineRule } from '../../core/finding.ts';
import { stage } from '../../kinds/stage/example.ts';

function actionFile(name: string, lastLines = ''): string {
  const head = `apiVersion: apps.k8s.io/v1alpha1\nkind: HookAction\nmetadata:\n  name: ${name}\n`;
  return `${head}action:\n  exec:\n    command: [sync]\n${lastLines}`;
}

function configFile(kind: string, ...resourceRefs: string[]): string {
  const stages = resourceRefs.map((resourceRef, index) => {
    const head = `apiVersion: kwok.x-k8s.io/v1alpha1\nkind: Stage\nmetadata:\n  name: remove-${index + 1}\n`;
    return `---\n${head}spec:\n  resourceRef: ${resourceRef}\n  selector:\n    matchLabels: {remove: now}\n  next:\n    delete: true\n`;
  });
  return `apiVersion: config.kwok.x-k8s.io/v1alpha1\nkind: ${kind}\n${stages.join('')}`;
}

export const syntax = defineRule({
  id: 'file/syntax',
  severity: 'deny',
  needs: 'file',
  summary: 'A document is not YAML or JSON that kubectl can read.',
  explanation: 'Nothing in it can be applied or checked. The other documents of the file are still checked.',
  bad: actionFile('"flush'),
  good: actionFile('"flush"'),
});

export const helmTemplate = defineRule({
  id: 'file/helm-template',
  severity: 'deny',
  needs: 'file',
  summary: 'A file is a Helm template that has not been rendered.',
  explanation:
    'Only what Helm makes of it can be judged: pipe `helm template` into `stagedoor check -`. Where the file happens to be YAML, as when a chart only escapes a template for KWOK, this is a warning.',
  bad: actionFile('{{ .Release.Name }}-flush'),
  good: actionFile('pg-flush'),
});

export const repeatedKey = defineRule({
  id: 'file/repeated-key',
  severity: 'warn',
  needs: 'file',
  summary: 'A key is written twice in one map.',
  explanation: 'kubectl sends the last value and drops the others, without a word.',
  bad: actionFile('flush', 'timeoutSeconds: 30\ntimeoutSeconds: 60\n'),
  good: actionFile('flush', 'timeoutSeconds: 60\n'),
});

export const badName = defineRule({
  id: 'file/name',
  severity: 'deny',
  needs: 'file',
  summary: 'An object has no name, or one that the API server refuses.',
  explanation:
    'A name is a DNS subdomain; `generateName` may stand in for it. The Stages of a KWOK config file may have any name. A Node whose name is a placeholder, such as `NODE_NAME`, gets only a warning.',
  bad: actionFile('Flush_DB'),
  good: actionFile('flush-db'),
});

export const repeatedName = defineRule({
  id: 'file/repeated-name',
  severity: 'warn',
  needs: 'file',
  summary: 'Two objects in one file have the same kind, namespace and name.',
  explanation: 'With `kubectl apply` the later one replaces the earlier, and `kubectl create` fails.',
  bad: `${actionFile('flush')}---\n${actionFile('flush')}`,
  good: `${actionFile('flush')}---\n${actionFile('flush-again')}`,
});

function hookFile(actionName: string): string {
  const head = 'apiVersion: apps.k8s.io/v1alpha1\nkind: ExecutionHook\nmetadata:\n  name: before-snapshot\n';
  const pods = '  podSelection:\n    podContainerNamesList: [{podName: pg-0}]\n';
  return `${actionFile('flush')}---\n${head}spec:\n  actionName: ${actionName}\n${pods}`;
}

export const misspeltAction = defineRule({
  id: 'file/action-name',
  severity: 'warn',
  needs: 'file',
  summary: "A hook's `actionName` is one slip away from a HookAction among the files.",
  explanation:
    'The hook does nothing until an action of that very name exists. With `--cluster`, a name that the cluster has is left alone.',
  bad: hookFile('flsuh'),
  good: hookFile('flush'),
});

export const noApiGroup = defineRule({
  id: 'file/config-api-group',
  severity: 'warn',
  fixable: true,
  needs: 'file',
  summary: 'A Stage for Pods or Nodes in a KWOK config file has no `apiGroup`.',
  explanation:
    "Only a cluster fills in `v1`. Without it the Stage gets KWOK's generic controller, which has no Pod or Node template functions and acts on real nodes and their pods too. A file counts as a config if it has one of KWOK's config documents, or lies in a ConfigMap.",
  bad: configFile('KwokConfiguration', '{kind: Pod}'),
  good: configFile('KwokConfiguration', '{apiGroup: v1, kind: Pod}'),
});

export const builtInStagesOff = defineRule({
  id: 'file/config-built-in-stages',
  severity: 'warn',
  needs: 'file',
  summary: 'A kwokctl config has Stages, but none for Nodes or none for Pods.',
  explanation:
    "The built-in Stages go only into a config that has none at all. Copy those that you still need from `kustomize/stage` in KWOK's repository.",
  bad: configFile('KwokctlConfiguration', '{apiGroup: v1, kind: Pod}'),
  good: configFile('KwokctlConfiguration', '{apiGroup: v1, kind: Pod}', '{apiGroup: v1, kind: Node}'),
});

export const nearMiss = defineRule({
  id: 'file/near-miss',
  severity: 'deny',
  fixable: true,
  needs: 'file',
  summary: '`apiVersion` and `kind` are close to those of a kind that stagedoor knows, but not the same.',
  explanation:
    "No cluster serves such a kind, and the object would otherwise be skipped unchecked. Kinds of the same name in other projects' API groups are left alone.",
  bad: { ...stage({}), apiVersion: 'kwok.x-k8s.io/v1' },
  good: stage({}),
});

export const unknownField = defineRule({
  id: 'object/unknown-field',
  severity: 'warn',
  fixable: true,
  needs: 'file',
  summary: 'A file has a field that its kind does not.',
  explanation:
    'It is most likely misspelt, and does nothing. The webhook keeps quiet: the API server has already checked the field against the installed CRD, which may be newer than stagedoor.',
  bad: stage({ wieght: 2 }),
  good: stage({ weight: 2 }),
});
