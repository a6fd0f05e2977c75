import { defineRule, type Finding } from '../../core/finding.ts';
import type { Path } from '../../core/path.ts';
import { hookActionRunning, hookActionWith } from './example.ts';
import type { Action } from './schema.ts';
import { checkShellUse } from './shell.ts';

const unsupportedAction = defineRule({
  id: 'hook-action/unsupported-action',
  severity: 'deny',
  summary: 'An action uses `httpGet` or `tcpSocket`.',
  explanation: "They look like a container's lifecycle handlers, but hooks only ever run `exec`.",
  bad: hookActionWith({ action: { httpGet: { path: '/freeze', port: 8080 } } }),
  good: hookActionRunning('curl', '--fail', 'http://localhost:8080/freeze'),
});

const noCommand = defineRule({
  id: 'hook-action/command',
  severity: 'deny',
  summary: 'An action has no command, or an empty program name.',
  explanation: 'Every hook that names the action would fail, and be retried.',
  bad: hookActionRunning(),
  good: hookActionRunning('sync'),
});

export function* checkAction(action: Action, path: Path): Iterable<Finding> {
  const unsupported = (['httpGet', 'tcpSocket'] as const).filter((field) => action[field]);
  for (const field of unsupported) {
    yield unsupportedAction.at(path.child(field), 'is not supported; use exec, with a command such as curl');
  }
  if (action.exec || unsupported.length === 0) {
    yield* checkCommand(action.exec?.command ?? [], path.child('exec').child('command'));
  }
}

function* checkCommand(command: string[], path: Path): Iterable<Finding> {
  const [program] = command;
  if (program === undefined) {
    yield noCommand.at(path, 'is required; list the program and its arguments, such as [sync]');
  } else if (program.trim() === '') {
    yield noCommand.at(path.index(0), 'the program name is empty; put the program first');
  } else {
    yield* checkShellUse(command, path);
  }
}
