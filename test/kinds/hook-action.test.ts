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
])('judges the command %j', (command, expected) => {
  expect(findingsOf(hookActionRunning(...command))).toEqual(expected);
});

it('defaults the timeout only where the policy sets one, and never over a 0', () => {
  const policy = { hookActionTimeoutSeconds: 60 };
  expect(defaultsOf(hookActionWith())).toEqual({});
  expect(defaultsOf(hookActionWith(), { policy })).toEqual({ '/timeoutSeconds': 60 });
  expect(defaultsOf(hookActionWith({ timeoutSeconds: 0 }), { policy })).toEqual({});
});
