import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    setupFiles: ['test/support/seed.ts'],
    // Generous, because no test measures speed: these only end a hang.
    testTimeout: 60_000,
    hookTimeout: 180_000,
  },
});
