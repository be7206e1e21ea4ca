// Bundles the command, the library, the engine's worker and the code that runs elsewhere.
// `--no-types` skips the declarations.
import { execFileSync } from 'node:child_process';
import { readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { commonChunk } from './common-chunk.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
rmSync('dist', { recursive: true, force: true });

const require = createRequire(import.meta.url);
// Its ES module build needs `import.meta`, which a CommonJS bundle lacks.
const LOADER = '@jitl/quickjs-wasmfile-release-sync/emscripten-module';

const node = { platform: 'node', target: 'node20' };
const bundles = [
  // Chunks stay separate, so that a command loads only what it imports.
  {
    ...node,
    entryPoints: {
      cli: 'src/cli/main.ts',
      index: 'src/index.ts',
      'world-thread': 'src/bench/worlds/threads/main.ts',
    },
    outdir: 'dist',
    chunkNames: 'chunks/[name]-[hash]',
    format: 'esm',
    splitting: true,
    plugins: [commonChunk],
    packages: 'external',
  },
  // One CommonJS file is the quickest for a new thread to load.
  {
    ...node,
    entryPoints: {
      worker: 'src/engine/worker/start.ts',
      engine: 'src/engine/worker/main.ts',
      'save-code-cache': 'src/engine/worker/save-code-cache.ts',
      'save-image': 'src/engine/sandbox/save-image.ts',
    },
    outdir: 'dist',
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
    minifyWhitespace: true,
    alias: { [LOADER]: require.resolve(LOADER) },
  },
  {
    entryPoints: ['src/engine/glide/guest/main.ts'],
    outfile: 'dist/guest.js',
    format: 'iife',
    target: 'es2022',
    minifyWhitespace: true,
    minifySyntax: true,
  },
  {
    entryPoints: {
      'report-page': 'src/report/page/main.ts',
      'map-page': 'src/report/map/page/main.ts',
    },
    outdir: 'dist',
    format: 'iife',
    target: 'es2022',
    minify: true,
  },
];
const results = await Promise.all(
  bundles.map((options) =>
    build({ bundle: true, logLevel: 'warning', metafile: true, ...options }),
  ),
);

// The licences of bundled packages must travel with their code.
const bundled = results.flatMap(({ metafile }) =>
  Object.keys(metafile.inputs).flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  ),
);
const licences = [...new Set(bundled)].toSorted().flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => /^licen[cs]e/i.test(name))
    .map(
      (name) =>
        `${folder.split('node_modules/').at(-1)}\n\n${readFileSync(`${folder}/${name}`, 'utf8')}`,
    ),
);
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', licences.join('\n\n'));

execFileSync(
  process.execPath,
  [
    'dist/save-image.cjs',
    require.resolve('@jitl/quickjs-wasmfile-release-sync/wasm'),
    'dist/guest.js',
    'dist/sandbox.bin',
  ],
  { stdio: 'inherit' },
);
rmSync('dist/save-image.cjs');

execFileSync(process.execPath, ['dist/save-code-cache.cjs', 'dist/engine.cjs'], {
  stdio: 'inherit',
});
rmSync('dist/save-code-cache.cjs');

if (!process.argv.includes('--no-types')) {
  execFileSync(
    process.execPath,
    ['node_modules/typescript/bin/tsc', '--project', 'tsconfig.types.json'],
    { stdio: 'inherit' },
  );
}
