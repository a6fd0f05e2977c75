import { expect, it } from 'vitest';
import { hookActionRunning, hookActionWith } from '../../src/kinds/hook-action/example.ts';
import { defaultsOf, findingsOf } from '../support/review.ts';

it.each([
  [{ timeoutSeconds: 0 }, []],
  [{ timeoutSeconds: 2 ** 63 }, []],
  [{ timeoutSeconds: 2 ** 64 }, ['deny timeoutSeconds object/type']],
  [{ timeoutSeconds: -1 }, ['deny timeoutSeconds hook-action/timeout']],
  [{ action: null }, ['deny action.exec.command hook-action/command']],
  [{ action: { tcpSocket: {} } }, ['deny action.tcpSocket hook-action/unsupported-action']],
  [
    { action: { exec: { command: ['a'] }, httpGet: {} } },
    ['deny action.httpGet hook-action/unsupported-action'],
  ],
  [{ action: { exec: { command: 'sync' } } }, ['deny action.exec.command object/type']],
])('judges %j', (fields, expected) => {
  expect(findingsOf(hookActionWith(fields))).toEqual(expected);
});

it.each([
  [['/usr/bin/sync'], []],
  [['sh', '-c', 'a | b'], []],
  [['echo', ''], []],
  [['', 'a'], ['deny action.exec.command[0] hook-action/command']],
  [['ls -l'], ['warn action.exec.command hook-action/shell-syntax']],
  [['$HOME/run'], ['warn action.exec.command hook-action/shell-syntax']],
  [['/bin/sh', 'sync; sync'], ['warn action.exec.command[1] hook-action/shell-without-c']],
  [['bash', '-eo', 'pipefail', 'a | b'], ['warn action.exec.command[3] hook-action/shell-without-c']],
  [['sh', '/scripts/run.sh', 'a b'], []],
  [['sh', '/my scripts/run.sh'], []],
  [['bash', '-euco', 'pipefail', 'a | b'], []],
  [['sh', '-c', 'echo', 'done'], ['warn action.exec.command[3] hook-action/shell-loose-words']],
  [['sh', '-ec', 'a', '|', 'b'], ['warn action.exec.command[3] hook-action/shell-loose-words']],
  [['sh', '-c', 'exec a "$@"', 'sh', 'b'], []],
  [['sh', '-c', 'a ${1}', '_', 'b'], []],
  [['sh', '-c', 'for f; do a; done', '_', 'b'], []],
  [['sh', '-c', 'a', 'sh'], []],
  [['pg_dump', '-U', 'app', '|', 'gzip'], ['warn action.exec.command[3] hook-action/shell-operator']],
  [['echo', 'a', '>/tmp/a'], ['warn action.exec.command[2] hook-action/shell-operator']],
  [['sh', 'run.sh', '&&', 'sync'], ['warn action.exec.command[2] hook-action/shell-operator']],
  [['cut', '-d', '|', '-f1', 'a'], []],
  [['expr', '2', '>', '1'], []],
  [['psql', '-c', 'select 1 > 0'], []],
  [['find', '.', '-exec', 'rm', '{}', ';'], []],
])('judges the command %j', (command, expected) => {
  expect(findingsOf(hookActionRunning(...command))).toEqual(expected);
});

it('defaults the timeout only where the policy sets one, and never over a 0', () => {
  const policy = { hookActionTimeoutSeconds: 60 };
  expect(defaultsOf(hookActionWith())).toEqual({});
  expect(defaultsOf(hookActionWith(), { policy })).toEqual({ '/timeoutSeconds': 60 });
  expect(defaultsOf(hookActionWith({ timeoutSeconds: 0 }), { policy })).toEqual({});
});
