// kubectl itself says what each file means.
import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { FileObject } from '../../src/offline/input/objects.ts';
import { objectsAt } from '../../src/offline/simulate/objects.ts';
import { temporaryFolder } from '../support/tether.ts';
import { describeWithCluster } from '../support/with-cluster.ts';

const HEAD = 'apiVersion: x.io/v1\nkind: X\nmetadata: {name: x}\n';
const JSON_HEAD = '{"apiVersion": "x.io/v1", "kind": "X", "metadata": {"name": "x"}';
const TWO = `${HEAD}a: |\n  é\n  b\n---\n${HEAD}a: "b\n  c"\n`;

const READABLE = {
  booleans: `${HEAD}a: [y, Y, yes, Yes, yEs, ON, off, n, NO, True, tRUE, "yes", ~, Null, nULL]`,
  numbers: `${HEAD}a: [010, 08, 0o17, 0x1F, -0x1f, 0b11, 1_000, +1, 1e3, 1.0, .5, 1., 1e999, 0x, 1.2.3, _1]`,
  'dates and times': `${HEAD}a: [2026-03-01, 2026-03-01T10:00:00Z, 1:30, 190:20:30.15]`,
  tags: `${HEAD}a: [!!str 1, !!int "2", !!float 3, !!binary aGk=, !mine 4, !!timestamp 2026-03-01]`,
  keys: `${HEAD}a: {1: a, yes: b, 0x10: c, __proto__: d, "<<": e, f: 1, f: 2, g}`,
  merges: `${HEAD}a: &a {k: 1, l: 1}\nb: &b {k: 2, m: 2}\nc: {<<: [*a, *b], l: 3}\nd: {k: 3, <<: *a}`,
  'an anchor used twice': `${HEAD}a: &x 1\nb: *x\nc: &x 2\nd: *x`,
  'brackets with no indentation': `${HEAD}a:\n  b: [\n  c,\nd, {e:\nf}\n]\n  g: 1`,
  'quotes with no indentation': `${HEAD}a:\n  b: 'c\nd'\n  e: "f\n  g"\n  h: |\n    i\n  j: 1`,
  'colons in brackets': `${HEAD}a: [b:, c:d, {e:1}, ?f]`,
  'a comment with no space': `${HEAD}a: "b"#c\nd: [e]#f`,
  'a block with no last line break': `${HEAD}a: |\n  b`,
  'empty documents': `---\n---  # c\n\n---\n${HEAD}---\n# d\n`,
  'text after the end of a document': `${HEAD}...\na: 1\n`,
  CRLF: TWO.replaceAll('\n', '\r\n'),
  CR: HEAD.replaceAll('\n', '\r'),
  'UTF-8 with a mark': `\ufeff${TWO}`,
  'two such files joined': `\ufeff${HEAD}---\n\ufeff${HEAD}`,
  'UTF-16LE': Buffer.from(`\ufeff${TWO}`, 'utf16le'),
  'UTF-16BE': Buffer.from(`\ufeff${TWO}`, 'utf16le').swap16(),
  JSON: `${JSON_HEAD},\n\t"a": ["\\/\\ud83d\\ude00}\\"", 1E2, null, "\x7f"], "b":{"c":1}}`,
  'a stream of JSON': `${JSON_HEAD}}${JSON_HEAD}, "a": 1}\n${JSON_HEAD}}`,
  'JSON, then YAML': `${JSON_HEAD}}\n---\n${HEAD}`,
  'what only starts like JSON': `${JSON_HEAD}, a: yes,}`,
  'a List': `{"apiVersion": "v1", "kind": "List", "items": [${JSON_HEAD}}, ${JSON_HEAD}, "a": 1}]}`,
};

const UNREADABLE = {
  'a tab': `${HEAD}a:\n\tb: 1`,
  'a question mark in brackets': `${HEAD}a: [b?c]`,
  'an open quote': `${HEAD}a: "b\nc: 1`,
  'an open bracket': `${HEAD}a: [b\nc: 1`,
  'a separator inside quotes': `${HEAD}a: "b\n---\nc"`,
  'content after a separator': `${HEAD}--- {a: 1}`,
  'a directive': `%YAML 1.1\n---\n${HEAD}`,
  'an anchor of another document': `${HEAD}a: &a 1\n---\n${HEAD}b: *a`,
  'an alias inside its anchor': `${HEAD}a: &a [*a]`,
  'a merge of text': `${HEAD}a: {<<: b}`,
  'a null key': `${HEAD}a: {~: b}`,
  'a bare template': `${HEAD}a: {{ b }}`,
  infinity: `${HEAD}a: .inf`,
  'a wrong tag': `${HEAD}a: !!int b`,
  'a control character': `${HEAD}a: \x1b`,
  'UTF-16 with no mark': Buffer.from(HEAD, 'utf16le'),
};

const folder = temporaryFolder().path;

async function readByUs(file: string) {
  const objects: unknown[] = [];
  for await (const object of objectsAt([file])) {
    if (!(object instanceof FileObject)) return 'unreadable';
    objects.push(object.value);
  }
  return JSON.parse(JSON.stringify(objects));
}

describeWithCluster('reading a file', (server) => {
  async function readByBoth(name: string, content: string | Buffer) {
    const file = path.join(folder, name.replace(/\W/g, '-'));
    fs.writeFileSync(file, content);
    const { status, stdout } = await server.kubectl([
      'patch',
      '--local',
      '--type=merge',
      '-p={}',
      '-f',
      file,
      '-o=json',
    ]);
    const kubectl = status === 0 ? JSON.parse(`[${stdout.replace(/^\}\n\{/gm, '},{')}]`) : 'unreadable';
    return { kubectl, ours: await readByUs(file) };
  }

  it.each(Object.entries(READABLE))('reads %s', async (name, content) => {
    const { kubectl, ours } = await readByBoth(name, content);
    expect(kubectl).toContainEqual(expect.objectContaining({ kind: 'X' }));
    expect(ours).toEqual(kubectl);
  });

  it.each(Object.entries(UNREADABLE))('refuses %s', async (name, content) => {
    expect(await readByBoth(name, content)).toEqual({ kubectl: 'unreadable', ours: 'unreadable' });
  });
});
