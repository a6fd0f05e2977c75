// The worker process. It only computes, one job at a time, and no job's result depends on an earlier one.
import { assess, type Assessment } from '../../../admission/assess.ts';
import { parseReview, Rejection } from '../body.ts';
import { type FromWorker, type Job, pack, type ToWorker } from './messages.ts';
import { type Answer, type LatestValues, type Query, remoteLookup } from './remote-facts.ts';

const latestFacts: LatestValues = new Map();
let receiveAnswers: ((answers: readonly Answer[]) => void) | undefined;

function send(message: FromWorker): void {
  process.send?.(pack(message));
}

function ask(queries: Query[]): Promise<readonly Answer[]> {
  send({ type: 'queries', queries });
  return new Promise((resolve) => (receiveAnswers = resolve));
}

async function compute(job: Job, hasFacts: boolean): Promise<Assessment> {
  const request = parseReview(job.chunks);
  const options = { policy: job.policy, lookup: hasFacts ? remoteLookup(ask, latestFacts) : undefined };
  if ('phase' in job) return assess(job.phase, request, options);
  // A worker that only assesses has no use for the evaluators, nor memory to spare.
  const { compareWithList } = await import('./comparison.ts');
  return compareWithList(request, job.stages, options);
}

async function run(job: Job, hasFacts: boolean): Promise<void> {
  try {
    send({ type: 'done', result: await compute(job, hasFacts) });
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    send({ type: 'rejected', statusCode: error.statusCode, message: error.message, detail: error.detail });
  }
}

process.on('message', ({ message }: { message: ToWorker }) => {
  if (message.type === 'job') void run(message.job, message.hasFacts);
  else receiveAnswers?.(message.answers);
});

// A signal may go to the whole process group, and the server still has reviews to finish. We end when it does.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => undefined);
