import { afterAll, beforeAll, describe, it } from 'vitest';
import { ApiServer, type ApiServerOptions } from './api-server.ts';
import { findBinaries, MissingBinaries } from './binaries.ts';

/**
 * A suite with an API server of its own, which runs from the suite's first hook to its last.
 * Where there are no binaries the suite is skipped, loudly; under CI it fails.
 */
export function describeWithCluster(
  name: string,
  suite: (server: ApiServer) => void,
  options: ApiServerOptions = {},
): void {
  try {
    findBinaries(options.version);
  } catch (error) {
    if (!(error instanceof MissingBinaries) || process.env.CI) throw error;
    process.stderr.write(`\n!!! SKIPPED "${name}": ${error.message}\n\n`);
    it.skip(name);
    return;
  }
  describe(name, () => {
    const server = new ApiServer(options);
    beforeAll(() => server.start());
    afterAll(() => server.stop());
    suite(server);
  });
}
