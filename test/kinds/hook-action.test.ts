import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { hookActionRunning, hookActionWith } from '../../src/kinds/hook-action/example.ts';
import { decide, defaultsOf, findingsOf } from '../support/review.ts';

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

const ruleOf = (command) =>
  findingsOf(hookActionRunning(...command))
    .join()
    .replace(/^warn action\.exec\.command|hook-action\/shell-/g, '');

it.each([
  [['/bin/sh -c', 'sync'], '[0] syntax'],
  [['redis-cli save', '-x'], '[0] syntax'],
  [['DB_TOKEN=abc', 'dbctl'], '[0] syntax'],
  [['/opt/my app/run', '-x'], ''],
  [['C:\\Program Files\\db.exe', '/stop'], ''],
  [['env', 'DB_TOKEN=abc', 'dbctl'], ''],
  [['sh', '-c'], ' no-script'],
  [['bash', '-ec', ' '], ' no-script'],
  [['sh'], ''],
  [['sh', '-c', '"dbctl pause && sync"'], '[2] quotes'],
  [['sh', '-c', "'/sbin/fsfreeze -f /data'\n"], '[2] quotes'],
  [['sh', '-c', '"/opt/my app/run"'], ''],
  [['sh', '-c', '"$(which sync)"'], ''],
  [['sh', '-c', '"$@"', 'sh', 'sync'], ''],
  [['sh', '-c', '"$DB" --name "a b"'], ''],
])('judges the program or script of %j', (command, expected) => {
  expect(ruleOf(command)).toBe(expected);
});

it.each([
  'echo "a',
  "echo it's done",
  'echo "it\'s done"',
  "echo it\\'s done",
  "echo 'a\\'",
  'echo "a\\"',
  "# it's a comment\n# that's two\nsync",
  "echo $# a#'",
  "echo \\ #'",
  "cat <<END\nit's\nEND",
  'echo "$(echo "it\'s")"',
  'echo "${a:-"it\'s"}"',
])('agrees with sh on the quotes of %j', (script) => {
  const isSound = spawnSync('sh', ['-n', '-c', script]).status === 0;
  expect(ruleOf(['sh', '-c', script])).toBe(isSound ? '' : '[2] quotes');
});

it.each([
  [['dbctl', '--token=$DB_TOKEN', '$OTHER'], 1],
  [['dbctl', '--token', '${db_token}'], 2],
  [['dbctl', '--user', '$(DB_USER)'], 2],
  [['dbctl', '${PORT:-5432}'], 1],
  [['mysql', '-p$PASSWORD', '-e', 'flush tables'], 1],
  [['curl', '-H', 'Authorization: Bearer $TOKEN'], 2],
  [['nginx', '-c', '$PREFIX/nginx.conf'], 2],
  [['$HOME/bin/pause', 'now'], 0],
  [['timeout', '$LIMIT', 'sh', '-c', 'sync'], 1],
])('finds the variable in %j', (command, index) => {
  expect(ruleOf(command)).toBe(`[${index}] variable`);
});

it.each([
  [['awk', '{print $NF}', '/proc/mounts']],
  [['busybox', 'awk', '$NF']],
  [['jq', '--arg', 'ID', '1', '.[$ID] + $ENV.HOME', 'a.json']],
  [['psql', '-tAc', 'checkpoint; do $BODY$ begin end $BODY$; -- $NOTE']],
  [['sqlite3', 'a.db', 'SELECT * FROM t WHERE id = $ID']],
  [['dbctl', 'stats', 'V$SESSION']],
  [['mongosh', '--eval=db.a.find({$OR: `${id}`})']],
  [['mongodump', 'db', '{"a": {"$gt": "$$NOW"}}']],
  [['php', '-r', 'echo $DB;']],
  [['sed', '-i', 's/${NAME}/a/', 'a.conf']],
  [['timeout', '5', '/bin/sh', '-c', '$PAUSE']],
  [['flock', '/tmp/lock', '-c', 'dbctl --token $TOKEN']],
  [['su', 'postgres', '-c', '$PAUSE']],
  [['java', '-Dlog=${user.home}', 'com.example.Outer$INNER']],
  [['mosquitto_sub', '-t', '$SYS/broker/uptime']],
  [['dbctl', '--hash', '$2a$10$ABC', '--path', '$.a', '--price', '$5']],
])('leaves the dollars in %j alone', (command) => {
  expect(ruleOf(command)).toBe('');
});

it('does not send $(VAR) into a shell, which would run it', () => {
  const { response } = decide('validate', hookActionRunning('dbctl', '$(DB_USER)'));
  expect(response.warnings).toEqual([expect.stringContaining('with ${NAME} for $(NAME)')]);
});

it('defaults the timeout only where the policy sets one, and never over a 0', () => {
  const policy = { hookActionTimeoutSeconds: 60 };
  expect(defaultsOf(hookActionWith())).toEqual({});
  expect(defaultsOf(hookActionWith(), { policy })).toEqual({ '/timeoutSeconds': 60 });
  expect(defaultsOf(hookActionWith({ timeoutSeconds: 0 }), { policy })).toEqual({});
});
