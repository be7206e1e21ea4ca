// esbuild makes a chunk for each set of entry points that share code. Node takes longer to find and
// link sixty small ones than to read them, so every lazy import reaches all that a prediction loads.
import { dirname, relative, resolve } from 'node:path';

const COMMON = [
  'src/predictors/hybrid/hybrid.ts',
  'src/preview/display-values.ts',
  'src/preview/preview.ts',
  'src/sources/open.ts',
];

export const commonChunk = {
  name: 'common-chunk',
  setup(build) {
    build.onResolve({ filter: /^\./ }, ({ kind, importer, path }) =>
      kind === 'dynamic-import'
        ? { namespace: 'lazy', path: relative('.', resolve(dirname(importer), path)) }
        : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => ({
      resolveDir: resolve('.'),
      contents: [
        ...COMMON.map((file) => `import './${file}';`),
        `export * from ${JSON.stringify(`./${path}`)};`,
      ].join('\n'),
    }));
  },
};
