// One user's writes through a real API server, while sixteen clients of another send costly Stages.
import { stage } from '../src/kinds/stage/example.ts';
import { type ApiServer, startApiServer } from '../test/support/api-server.ts';
import { hookOfPods } from '../test/support/costly.ts';
import { HOOKS, STAGES } from '../test/support/objects.ts';
import { register } from '../test/support/register.ts';
import { serve } from '../test/support/stagedoor.ts';
import { sleep } from '../test/support/wait.ts';
import { median, report } from './report.ts';
import { repeats } from './scale.ts';

const CLIENTS = repeats(16);
const WRITES = repeats(20);

/** Much work for few bytes, so that the load falls on the webhook and not on the API server. */
const COSTLY_STAGE = stage({
  next: {
    statusTemplate: Array.from({ length: 6000 }, (_, n) => `{{if .a${n}}}k${n}: {{.spec.x}}\n{{end}}`).join(
      '',
    ),
  },
});

export async function fairness(): Promise<void> {
  const server = await startApiServer({ users: { flood: ['system:masters'] } });
  const webhook = await serve({ args: ['--cluster', `--kubeconfig=${server.kubeconfig}`] });
  await register(server, webhook);
  const stopping = new AbortController();
  const clients = Array.from({ length: CLIENTS }, () => flood(server, stopping.signal));
  await sleep(2000);

  const large = await write(server, hookOfPods(4200));
  const small = await write(server, hookOfPods(3));
  stopping.abort();
  const sent = (await Promise.all(clients)).reduce((sum, count) => sum + count);

  report('costly Stages sent', sent, '');
  report(`writes of 100 KB that succeed, of ${WRITES}`, large.length, '', { atLeast: WRITES });
  report('  their median time', median(large), 'ms');
  report(`small writes that succeed, of ${WRITES}`, small.length, '', { atLeast: WRITES });
  report('  the slowest', Math.max(...small), 'ms', { atMost: 300 });
  await Promise.all([webhook.stop(), server.stop()]);
}

async function flood(server: ApiServer, signal: AbortSignal): Promise<number> {
  const body = JSON.stringify(COSTLY_STAGE);
  let sent = 0;
  for (; !signal.aborted; sent++)
    await server.request('POST', `${STAGES}?dryRun=All`, body, { user: 'flood' });
  return sent;
}

/** The milliseconds of each write that succeeded. */
async function write(server: ApiServer, hook: object): Promise<number[]> {
  const times: number[] = [];
  for (let count = 0; count < WRITES; count++) {
    const started = performance.now();
    const { status } = await server.request('POST', HOOKS, { ...hook, metadata: { generateName: 'fair-' } });
    if (status === 201) times.push(performance.now() - started);
  }
  return times;
}
