import { crdOf } from '../../src/install/crds.ts';
import { stage } from '../../src/kinds/stage/example.ts';
import { stage as stageKind } from '../../src/kinds/stage/index.ts';
import type { ApiServer } from './api-server.ts';
import { CRDS, STAGES } from './objects.ts';
import { eventually } from './wait.ts';

/** A dry run, since Stages that piled up would make each comparison slower than the last. */
function createStage(server: ApiServer, spec: object) {
  return server.request('POST', `${STAGES}?dryRun=All`, {
    ...stage({ delay: { durationMilliseconds: 1000 }, ...spec }),
    metadata: { generateName: 'traffic-' },
  });
}

/** Sends a Stage. Gives the API server's complaint, or nothing if it came back with our default. */
async function tryAdmission(server: ApiServer): Promise<string | undefined> {
  const { status, body } = await createStage(server, {});
  if (status !== 201) return `${status} ${body.message}`;
  return body.spec.weight === 0 ? undefined : 'admitted without the mutating webhook';
}

/** An admitted Stage proves nothing until the validating webhook is known to be called. */
async function expectRefusal(server: ApiServer): Promise<void> {
  const { status, body } = await createStage(server, {
    selector: { matchExpressions: [{ key: '(', operator: 'Exists' }] },
  });
  if (!body.message?.includes('[stage/jq]')) throw new Error(`not refused by us: ${status} ${body.message}`);
}

/** Resolves once some more writes have been answered. */
type SomeWrites = () => Promise<unknown>;
type Scene = (someWrites: SomeWrites) => Promise<unknown>;

/**
 * Writes without pause while `scene` runs, and gives the failures. Each write needs new TLS handshakes:
 * on a kept-alive connection, any certificate would pass.
 */
export function failuresDuring(server: ApiServer, scene: Scene): Promise<string[]> {
  return writeThrough(server, scene, 1, () => server.services.dropConnections());
}

/** The same with several writers at once, over the connections that the API server keeps alive. */
export function failuresUnderLoad(server: ApiServer, scene: Scene): Promise<string[]> {
  return writeThrough(server, scene, 8);
}

async function writeThrough(server: ApiServer, scene: Scene, writers: number, beforeEach?: () => unknown) {
  // A stand-in for KWOK's CRD, unless there is one.
  await server.request('POST', CRDS, crdOf(stageKind));
  await eventually(async () => {
    await beforeEach?.();
    await expectRefusal(server);
  });
  const failures: string[] = [];
  let [writes, isOver] = [0, false];

  async function keepWriting() {
    while (!isOver) {
      await beforeEach?.();
      const failure = await tryAdmission(server);
      if (failure) failures.push(failure);
      writes++;
    }
  }

  function someWrites() {
    const goal = writes + 8 * writers;
    return eventually(() => writes >= goal);
  }

  const writing = Promise.all(Array.from({ length: writers }, keepWriting));
  try {
    await scene(someWrites);
    await someWrites();
  } finally {
    isOver = true;
    await writing;
  }
  return failures;
}
