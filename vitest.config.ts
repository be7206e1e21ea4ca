import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // Many tests wait on a server or a worker, so no core is kept free.
    maxWorkers: '100%',
    // Tests are not timed: the limit only ends one that hangs.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
