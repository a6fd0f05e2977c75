// The kubeconfig format. client-node's own loader drops tokenFile, extensions and most impersonation, and
// refuses unfinished entries, which kubectl accepts as long as they are not chosen.
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
// As `z.core.toDotPath` it would put all of zod's locales into the bundle that every command loads.
import { toDotPath } from 'zod/v4/core';
import { decode } from '../../core/text/decode.ts';
import { messageOf } from '../../core/text/phrases.ts';
import { positionAt } from '../../core/text/position.ts';
import { printable } from '../../core/text/printable.ts';
import { parseYaml } from '../../languages/yaml/parser.ts';
import { toJson } from '../../languages/yaml/tree.ts';

/** Go reads null as an absent field. */
const optional = <T>(schema: z.ZodType<T>) =>
  schema
    .nullable()
    .transform((value) => value ?? undefined)
    .optional();
const text = optional(z.string());
const texts = optional(z.array(z.string()));
const flag = optional(z.boolean());
const named = <Shape extends z.ZodRawShape>(shape: Shape) =>
  optional(z.array(z.object({ name: text, ...shape })));

/** The paths in a kubeconfig are relative to its folder. */
function kubeconfigIn(folder: string) {
  const file = optional(z.string().transform((name) => name && path.resolve(folder, name)));
  // A command with no slash is looked up in PATH.
  const command = z.string().transform((name) => (/[/\\]/.test(name) ? path.resolve(folder, name) : name));
  const cluster = z.object({
    server: text,
    'certificate-authority': file,
    'certificate-authority-data': text,
    'insecure-skip-tls-verify': flag,
    'tls-server-name': text,
    'proxy-url': text,
    extensions: named({ extension: z.unknown().optional() }),
  });
  const exec = z.object({
    apiVersion: text,
    command: command.default(''),
    args: texts,
    env: optional(z.array(z.object({ name: z.string(), value: text }))),
    installHint: text,
    provideClusterInfo: flag,
    interactiveMode: text,
  });
  const user = z.object({
    'client-certificate': file,
    'client-certificate-data': text,
    'client-key': file,
    'client-key-data': text,
    token: text,
    tokenFile: file,
    username: text,
    password: text,
    'auth-provider': optional(z.object({ name: text, config: optional(z.record(z.string(), z.unknown())) })),
    exec: optional(exec),
    as: text,
    'as-uid': text,
    'as-groups': texts,
    'as-user-extra': optional(z.record(z.string(), texts)),
  });
  return z.object({
    'current-context': text,
    contexts: named({ context: optional(z.object({ cluster: text, user: text, namespace: text })) }),
    clusters: named({ cluster: optional(cluster) }),
    users: named({ user: optional(user) }),
  });
}

export type Kubeconfig = z.infer<ReturnType<typeof kubeconfigIn>>;
export type ClusterEntry = NonNullable<NonNullable<Kubeconfig['clusters']>[number]['cluster']>;
export type UserEntry = NonNullable<NonNullable<Kubeconfig['users']>[number]['user']>;
export type ExecConfig = NonNullable<UserEntry['exec']>;

export function readKubeconfig(file: string): Kubeconfig {
  try {
    return kubeconfigIn(path.dirname(file)).parse(parseSecretYaml(decode(fs.readFileSync(file))) ?? {});
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    const reason = issue ? `${toDotPath(issue.path) || 'the file'}: ${issue.message}` : messageOf(error);
    throw new Error(`cannot read the kubeconfig ${printable(file, 200)}: ${printable(reason, 200)}`, {
      cause: error,
    });
  }
}

/** An error gives only the line, since the parser's message may quote a credential. */
export function parseSecretYaml(source: string): unknown {
  const parsed = parseYaml(source);
  if (!parsed.ok)
    throw new Error(`invalid YAML on line ${positionAt(source, parsed.problem.span.start).line}`);
  return toJson(parsed.tree);
}
