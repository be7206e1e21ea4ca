import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { Sandbox } from '../../src/engine/sandbox/sandbox.js';
import { rehearse } from '../../src/engine/worker/rehearsal.js';

const wasm = createRequire(import.meta.url).resolve('@jitl/quickjs-wasmfile-release-sync/wasm');

// A rehearsal that fails changes no result, so nothing else would show it.
test('the rehearsal runs to its end, and leaves nothing behind', async () => {
  const sandbox = await Sandbox.restore(readFileSync(wasm), readFileSync('dist/sandbox.bin'));
  expect(rehearse(sandbox).error).toBeUndefined();
  expect(sandbox.evaluate('typeof Helper + " " + current', 'test.js').text).toBe('undefined null');
});
