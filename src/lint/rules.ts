// Rules about how a file is written. The webhook loads these declarations too, so that it can share a policy
// file with CI.
import { defineRule } from '../findings/rule.ts';
import { stage } from '../kinds/stage/example.ts';

function actionFile(name: string, lastLines = ''): string {
  const head = `apiVersion: apps.k8s.io/v1alpha1\nkind: HookAction\nmetadata:\n  name: ${name}\n`;
  return `${head}action:\n  exec:\n    command: [sync]\n${lastLines}`;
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
    'Only what Helm makes of it can be judged: pipe `helm template` into `stagedoor check -`. Where the template happens to be YAML, this is a warning.',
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

export const nearMiss = defineRule({
  id: 'file/near-miss',
  severity: 'deny',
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
  needs: 'file',
  summary: 'A file has a field that its kind does not.',
  explanation:
    'It is most likely misspelt, and does nothing. The webhook keeps quiet: the API server has already checked the field against the installed CRD, which may be newer than we are.',
  bad: stage({ wieght: 2 }),
  good: stage({ weight: 2 }),
});
