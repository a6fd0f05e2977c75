// Load from wrk, which costs so little that the server is what gets measured.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { program } from '../test/support/conda.ts';
import type { Served } from '../test/support/stagedoor.ts';
import { temporaryFolder } from '../test/support/tether.ts';

const CONNECTIONS = 16;
const SCRIPT = path.join(import.meta.dirname, 'load.lua');
const BODY_FILE = path.join(temporaryFolder().path, 'body.json');

/** Goes on counting from one run to the next, and keeps its number of digits. */
let lastNumber = 100_000_000;

export interface Load {
  requests: number;
  perSecond: number;
  /** In milliseconds. */
  p99: number;
}

export async function load(url: string, body: string, seconds: number): Promise<Load> {
  fs.writeFileSync(BODY_FILE, body);
  const flags = ['-t1', `-c${CONNECTIONS}`, `-d${seconds}s`, '--timeout=30s', `-s${SCRIPT}`];
  const { stdout } = await promisify(execFile)(program('wrk'), [
    ...flags,
    url,
    '--',
    BODY_FILE,
    `${lastNumber}`,
  ]);
  const result = JSON.parse(stdout.slice(stdout.lastIndexOf('{')));
  if (result.errors > 0) throw new Error(`${result.errors} requests to ${url} failed`);
  lastNumber += result.requests + CONNECTIONS;
  return { requests: result.requests, perSecond: result.requests / result.seconds, p99: result.p99 };
}

/** wrk reads no reply, so the server's own counts show that it judged every object and had no finding. */
export async function assertAllAdmitted(webhook: Served): Promise<void> {
  const counts = (await webhook.metrics()).match(/^stagedoor_reviews_total.*/gm) ?? ['no review was counted'];
  for (const count of counts) assert.match(count, /kind="[A-Z].*outcome="(allowed|patched)"/);
}
