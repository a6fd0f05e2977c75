import os from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/seed.ts'],
    // The end-to-end tests mostly wait, so even two cores have room for three at a time.
    maxWorkers: Math.max(3, os.availableParallelism() - 1),
    // Generous, because no test measures speed: these only end a hang.
    testTimeout: 60_000,
    hookTimeout: 180_000,
  },
});
