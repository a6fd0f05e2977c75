// The worker process: the server's own handler, one review at a time, with the whole budget.
import { admit, giveUp } from '../../../admission/admit.ts';
import { withoutObjects } from '../../../admission/review.ts';
import { parseReview, Rejection } from '../body.ts';
import type { Answered, FromWorker, Job, Reply } from './messages.ts';
import { type CallServer, remoteCluster } from './remote-cluster.ts';

const calls = new Map<number, (result: Reply['result']) => void>();
let lastId = 0;

/** Resolves once the message has left, which it could not do while a review holds the thread. */
function send(message: FromWorker): Promise<unknown> {
  return new Promise((resolve) => process.send?.(message, resolve));
}

const callServer: CallServer = async (call) => {
  const id = ++lastId;
  const result = await new Promise<Reply['result']>((resolve) => {
    calls.set(id, resolve);
    void send({ type: 'call', id, call });
  });
  calls.delete(id);
  if (result.status === 'rejected') throw result.reason;
  return result.value;
};

async function answer({ phase, chunks, policy, hasCluster, limits }: Job): Promise<Answered> {
  const whole = parseReview(chunks);
  const request = withoutObjects(whole);
  const past = (limit: string): Answered => ({ request, decision: giveUp(whole, policy, limit) });
  await send({ type: 'parsed', fallbacks: { time: past(limits.time), memory: past(limits.memory) } });
  const cluster = hasCluster ? remoteCluster(callServer) : undefined;
  return { request, decision: await admit(phase, whole, { policy, cluster }) };
}

async function run(job: Job): Promise<void> {
  try {
    await send({ type: 'answered', answered: await answer(job) });
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    await send({
      type: 'rejected',
      statusCode: error.statusCode,
      message: error.message,
      detail: error.detail,
    });
  }
}

process.on('message', (message: Job | Reply) => {
  if (message.type === 'job') void run(message);
  else calls.get(message.id)?.(message.result);
});

// A signal may go to the whole process group, and the server still has reviews to finish. We end when it does.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => undefined);
