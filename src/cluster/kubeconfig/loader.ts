// client-node's kubeconfig loader, corrected where it differs from kubectl's.
import fs from 'node:fs';
import path from 'node:path';
// The package's index would also load a generated client for every Kubernetes API.
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import type { Cluster, User } from '@kubernetes/client-node/dist/config_types.js';
import * as z from 'zod';
// As `z.core.toDotPath` it would put all of zod's locales into the bundle that every command loads.
import { toDotPath } from 'zod/v4/core';
import { parseYaml } from '../../languages/yaml/parser.ts';
import { toJson } from '../../languages/yaml/tree.ts';
import { positionAt } from '../../core/text/position.ts';
import { decode } from '../../core/text/decode.ts';
import { messageOf } from '../../core/text/phrases.ts';
import { printable } from '../../core/text/printable.ts';
import { type ExecConfig, execConfig } from './exec-plugin.ts';

export interface ClusterEntry extends Cluster {
  /** What the cluster's entry has to say to an exec plugin. */
  readonly execExtension?: unknown;
}

export interface UserEntry extends User {
  /** The Impersonate-* headers. */
  readonly impersonation?: Record<string, string[]> | undefined;
  /** In place of `exec`, which the library would run itself. */
  readonly plugin?: ExecConfig | undefined;
}

const EXEC_EXTENSION = 'client.authentication.k8s.io/exec';

const name = z.string().nullish();
const names = z.array(z.string()).nullish();

// Only what the library overlooks. Nothing is required, since an unfinished entry matters only if it is chosen.
const writtenUser = z.looseObject({
  tokenFile: name,
  exec: execConfig.nullish(),
  as: name,
  'as-uid': name,
  'as-groups': names,
  'as-user-extra': z.record(z.string(), names).nullish(),
});
const writtenCluster = z.looseObject({
  extensions: z.array(z.object({ name, extension: z.unknown().optional() })).nullish(),
});
const writtenFile = z.looseObject({
  contexts: z
    .array(z.object({ name, context: z.object({ cluster: name, user: name, namespace: name }).nullish() }))
    .nullish(),
  clusters: z.array(z.object({ name, cluster: writtenCluster.nullish() })).nullish(),
  users: z.array(z.object({ name, user: writtenUser.nullish() })).nullish(),
});

export class KubectlConfig extends KubeConfig {
  /** The library's last resort is whatever listens on localhost:8080, which may be our own probe port. */
  override loadFromClusterAndUser(): never {
    throw new Error('no cluster is configured; pass --kubeconfig, set KUBECONFIG, or run in a pod');
  }

  /** The first file to set something wins, and a name may come twice. */
  override mergeConfig(later: KubeConfig): void {
    this.currentContext ||= later.currentContext;
    this.clusters.push(...later.clusters);
    this.users.push(...later.users);
    this.contexts.push(...later.contexts);
  }

  override loadFromFile(file: string): void {
    const [written, folder] = [readFile(file), path.resolve(path.dirname(file))];
    this.loadFromString(JSON.stringify(written), { onInvalidEntry: 'filter' });
    this.makePathsAbsolute(folder);
    this.contexts = (written.contexts ?? []).map(({ name, context }) => ({
      name: name ?? '',
      cluster: context?.cluster ?? '',
      user: context?.user ?? '',
      namespace: context?.namespace ?? '',
    }));
    this.clusters = this.clusters.map((cluster): ClusterEntry => {
      const extensions = written.clusters?.find(({ name }) => name === cluster.name)?.cluster?.extensions;
      return {
        ...cluster,
        execExtension: extensions?.find(({ name }) => name === EXEC_EXTENSION)?.extension,
      };
    });
    this.users = this.users.map((user) =>
      completeUser(user, written.users?.find(({ name }) => name === user.name)?.user ?? {}, folder),
    );
  }
}

function readFile(file: string): z.infer<typeof writtenFile> {
  try {
    const text = decode(fs.readFileSync(file));
    const parsed = parseYaml(text);
    // The problem's own message may quote the file, which holds credentials.
    if (!parsed.ok)
      throw new Error(`invalid YAML on line ${positionAt(text, parsed.problem.span.start).line}`);
    return writtenFile.parse(toJson(parsed.tree) ?? {});
  } catch (error) {
    throw new Error(
      `cannot read the kubeconfig ${printable(file, 200)}: ${printable(reasonOf(error), 200)}`,
      {
        cause: error,
      },
    );
  }
}

function reasonOf(error: unknown): string {
  const [issue] = error instanceof z.ZodError ? error.issues : [];
  return issue ? `${toDotPath(issue.path) || 'the file'}: ${issue.message}` : messageOf(error);
}

function completeUser(user: User, written: z.infer<typeof writtenUser>, folder: string): UserEntry {
  const { tokenFile, exec } = written;
  const hasCredentials = user.token || tokenFile || user.username || user.certFile || user.certData;
  // A command with no slash is looked up in PATH.
  const command = exec && /[/\\]/.test(exec.command) ? path.resolve(folder, exec.command) : exec?.command;
  return {
    ...user,
    ...(tokenFile && {
      authProvider: { name: 'tokenFile', config: { tokenFile: path.resolve(folder, tokenFile) } },
    }),
    exec: undefined,
    plugin: exec && command && !hasCredentials ? { ...exec, command } : undefined,
    impersonateUser: undefined,
    impersonation: impersonationOf(written),
  };
}

function impersonationOf(user: z.infer<typeof writtenUser>): UserEntry['impersonation'] {
  if (!user.as && !user['as-groups']?.length) return undefined;
  const headers: Record<string, string[]> = {
    'Impersonate-User': user.as ? [user.as] : [],
    'Impersonate-Uid': user['as-uid'] ? [user['as-uid']] : [],
    'Impersonate-Group': user['as-groups'] ?? [],
  };
  for (const [key, values] of Object.entries(user['as-user-extra'] ?? {})) {
    headers[`Impersonate-Extra-${encodeURIComponent(key)}`] = values ?? [];
  }
  // Go reads a header as UTF-8, and Node writes it as Latin-1.
  const asUtf8 = (value: string): string => Buffer.from(value).toString('latin1');
  return Object.fromEntries(Object.entries(headers).map(([header, values]) => [header, values.map(asUtf8)]));
}
