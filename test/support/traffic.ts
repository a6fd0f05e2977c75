import type { ApiServer } from './api-server.ts';
import { eventually, sleep } from './wait.ts';

/** A write that only our validating webhook refuses, so that its refusal proves that both were reached. */
const WRITE = {
  apiVersion: 'apps.k8s.io/v1alpha1',
  kind: 'HookAction',
  metadata: { name: 'traffic' },
  action: {},
};

/** Gives the API server's complaint, or nothing if stagedoor's own answer came back. */
export async function tryAdmission(server: ApiServer): Promise<string | undefined> {
  const { status, body } = await server.request(
    'POST',
    `/apis/${WRITE.apiVersion}/namespaces/default/hookaction`,
    WRITE,
  );
  return status === 422 && body.message.includes('.stagedoor.internal" denied')
    ? undefined
    : `${status} ${body.message}`;
}

/**
 * Waits until admission works, and then writes without pause while `scene` runs. Gives the failures.
 * Each write needs new TLS handshakes: on a kept-alive connection, any certificate would pass.
 */
export async function failuresDuring(
  server: ApiServer,
  scene: (someWrites: () => Promise<unknown>) => Promise<unknown>,
): Promise<string[]> {
  await eventually(async () => {
    const failure = await tryAdmission(server);
    if (failure) throw new Error(failure);
  });
  const failures: string[] = [];
  let [writes, isOver] = [0, false];

  async function keepWriting() {
    for (; !isOver; writes++) {
      server.services.dropConnections();
      await sleep(25); // For the API server to notice: it does not retry a call on a dead connection.
      const failure = await tryAdmission(server);
      if (failure) failures.push(failure);
    }
  }

  function someWrites() {
    const goal = writes + 8;
    return eventually(() => writes >= goal);
  }

  const writing = keepWriting();
  try {
    await scene(someWrites);
    await someWrites();
  } finally {
    isOver = true;
    await writing;
  }
  return failures;
}
