import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    // Tests are not timed: the limit only ends one that hangs.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
