import os from 'node:os';
import { defineConfig } from 'vitest/config';

/** The tests of all that judges objects and files, and the recorded rows. */
const UNIT =
  'test/{core,languages,kubernetes,kwok,simulator,kinds,admission,offline,conformance,behaviour}/**/*.test.ts';

/** Those among them that start an API server. */
const WITH_CLUSTER = 'test/**/*cluster.test.ts';

/** Those among them that replay many rows, or run into a limit. */
const LONG = [
  'test/behaviour/*.test.ts',
  'test/{admission,kinds,kwok,simulator}/**/{limits,agreement}.test.ts',
  'test/offline/fix/every-fix.test.ts',
];

export default defineConfig({
  test: {
    setupFiles: ['test/support/seed.ts'],
    // The end-to-end tests mostly wait, so even two cores have room for three at a time.
    maxWorkers: Math.max(3, os.availableParallelism() - 1),
    // Generous, because no test measures speed: these only end a hang.
    testTimeout: 60_000,
    hookTimeout: 180_000,
    projects: [
      // Loading the source anew for each of these files would take longer than their tests.
      {
        extends: true,
        test: { name: 'unit', include: [UNIT], exclude: [WITH_CLUSTER, ...LONG], isolate: false },
      },
      { extends: true, test: { name: 'long', include: LONG, isolate: false } },
      { extends: true, test: { name: 'cluster', include: [WITH_CLUSTER] } },
      {
        extends: true,
        test: { name: 'programs', include: ['test/**/*.test.ts'], exclude: [UNIT, WITH_CLUSTER] },
      },
    ],
  },
});
