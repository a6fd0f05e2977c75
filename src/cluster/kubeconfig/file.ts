// The kubeconfig format. client-node's own loader drops tokenFile, extensions and most impersonation, and
// refuses unfinished entries, which kubectl accepts as long as they are not chosen.
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
// As `z.core.toDotPath` it would put all of zod's locales into the bundle that every command loads.
import { toDotPath } from 'zod/v4/core';
import { decode } from '../../core/decode.ts';
import { positionAt } from '../../core/span.ts';
import { messageOf, printable } from '../../core/wording.ts';
import { parseYaml } from '../../languages/yaml/parser.ts';
import { toJson } from '../../languages/yaml/tree.ts';

/** Go reads null as an absent field. */
const optional = <T>(schema: z.ZodType<T>): z.ZodOptional<z.ZodType<T | undefined>> =>
  schema
    .nullable()
    .transform((value) => value ?? undefined)
    .optional();
const text = optional(z.string());
const texts = optional(z.array(z.string()));
const flag = optional(z.boolean());
const listOf = <T>(item: z.ZodType<T>): z.ZodOptional<z.ZodType<T[] | undefined>> => optional(z.array(item));

const cluster = z.object({
  server: text,
  'certificate-authority': text,
  'certificate-authority-data': text,
  'insecure-skip-tls-verify': flag,
  'tls-server-name': text,
  'proxy-url': text,
  extensions: listOf(z.object({ name: text, extension: z.unknown().optional() })),
});

const exec = z.object({
  apiVersion: text,
  command: z.string().default(''),
  args: texts,
  env: listOf(z.object({ name: z.string(), value: text })),
  installHint: text,
  provideClusterInfo: flag,
  interactiveMode: text,
});

const user = z.object({
  'client-certificate': text,
  'client-certificate-data': text,
  'client-key': text,
  'client-key-data': text,
  token: text,
  tokenFile: text,
  username: text,
  password: text,
  'auth-provider': optional(z.object({ name: text, config: optional(z.record(z.string(), z.unknown())) })),
  exec: optional(exec),
  as: text,
  'as-uid': text,
  'as-groups': texts,
  'as-user-extra': optional(z.record(z.string(), texts)),
});

const context = z.object({ cluster: text, user: text, namespace: text });

const kubeconfig = z.object({
  'current-context': text,
  contexts: listOf(z.object({ name: text, context: optional(context) })),
  clusters: listOf(z.object({ name: text, cluster: optional(cluster) })),
  users: listOf(z.object({ name: text, user: optional(user) })),
});

export type Kubeconfig = z.infer<typeof kubeconfig>;
export type ContextEntry = z.infer<typeof context>;
export type ClusterEntry = z.infer<typeof cluster>;
export type UserEntry = z.infer<typeof user>;
export type ExecConfig = z.infer<typeof exec>;

export function readKubeconfig(file: string): Kubeconfig {
  try {
    const config = kubeconfig.parse(parseSecretYaml(decode(fs.readFileSync(file))) ?? {});
    resolvePaths(config, path.dirname(file));
    return config;
  } catch (error) {
    const [issue] = error instanceof z.ZodError ? error.issues : [];
    const reason = issue ? `${toDotPath(issue.path) || 'the file'}: ${issue.message}` : messageOf(error);
    throw new Error(`cannot read the kubeconfig ${printable(file, 200)}: ${printable(reason, 200)}`, {
      cause: error,
    });
  }
}

function resolvePaths({ clusters = [], users = [] }: Kubeconfig, folder: string): void {
  for (const { cluster = {} } of clusters)
    cluster['certificate-authority'] &&= path.resolve(folder, cluster['certificate-authority']);
  for (const { user = {} } of users) {
    for (const key of ['client-certificate', 'client-key', 'tokenFile'] as const)
      user[key] &&= path.resolve(folder, user[key]);
    // A command with no slash is looked up in PATH.
    if (user.exec && /[/\\]/.test(user.exec.command))
      user.exec.command = path.resolve(folder, user.exec.command);
  }
}

/** An error gives only the line, since the parser's message may quote a credential. */
export function parseSecretYaml(source: string): unknown {
  const parsed = parseYaml(source);
  if (!parsed.ok)
    throw new Error(`invalid YAML on line ${positionAt(source, parsed.problem.span.start).line}`);
  return toJson(parsed.tree);
}
