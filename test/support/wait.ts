import { setTimeout as sleep } from 'node:timers/promises';

export { sleep };

/**
 * Calls `attempt` until it neither throws nor gives false, and returns what it gave.
 * The time-out only ends a hang; it then throws the last failure.
 */
export async function eventually<T>(
  attempt: () => T | Promise<T>,
  { timeout = 30_000, interval = 50 } = {},
): Promise<Exclude<T, false>> {
  const deadline = Date.now() + timeout;
  while (true) {
    try {
      const result = await attempt();
      if (result === false) throw new Error(`still false after ${timeout} ms: ${attempt}`);
      return result as Exclude<T, false>;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(interval);
  }
}
