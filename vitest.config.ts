import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // Many tests wait on a server or a worker, so no core is kept free.
    maxWorkers: '100%',
    // Files share their modules and the engine's workers, which saves a fifth of the time.
    isolate: false,
    // Tests are not timed: the limit only ends one that hangs.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
