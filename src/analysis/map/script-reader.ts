import { unique, uniqueBy } from '../../core/collections.js';
import { together, type Reading } from '../../core/reading.js';
import { includeNameIn, ScriptIncludes } from '../../engine/configuration/script-includes.js';
import { compile, type Script } from '../../scripts/compile.js';
import { effectsOf, type ScriptEffects } from '../../scripts/effects/effects.js';
import type { Meaning } from '../../scripts/effects/reach.js';
import { ALWAYS_DEFINED, JAVA_ROOTS } from '../../scripts/known-names.js';

const PLATFORM: Meaning = { kind: 'platform' };

export interface AnalysedScripts {
  effects: ScriptEffects;
  /** The script includes that they reach. */
  includes: string[];
}

/** Analyses scripts with the includes and modules that they reach, reading each of those once. */
export class ScriptReader {
  private readonly includes = new ScriptIncludes();
  private readonly meanings = new Map<string, Meaning>();
  private readonly modules = new Map<string, Script | undefined>();

  *analyse(sources: readonly string[], scope: string): Reading<AnalysedScripts> {
    const namespace = (yield* this.includes.namespaceOf(scope)) ?? '';
    const scripts = sources.filter(Boolean).map(compile);
    const keyOf = (path: string) => JSON.stringify([namespace, includeNameIn(path)]);
    // Analysis cannot wait for a read, so it starts again once what it asked for is there.
    for (;;) {
      const paths = new Set<string>();
      const specifiers = new Set<string>();
      const effects = effectsOf(scripts, {
        meaningOf: (path) => {
          paths.add(path);
          return this.meanings.get(keyOf(path)) ?? PLATFORM;
        },
        module: (specifier) => {
          specifiers.add(specifier);
          return this.modules.get(specifier) ?? compile('');
        },
        isTable: () => true,
      });
      const newPaths = uniqueBy([...paths], keyOf).filter(
        (path) => !this.meanings.has(keyOf(path)),
      );
      const newModules = [...specifiers].filter((specifier) => !this.modules.has(specifier));
      const found = yield* together(newPaths.map((path) => this.meaningOf(path, namespace)));
      for (const [index, path] of newPaths.entries()) {
        this.meanings.set(keyOf(path), found[index] ?? PLATFORM);
      }
      for (const specifier of newModules) {
        const module = yield* this.includes.module(specifier, '');
        this.modules.set(specifier, module && compile(module.script));
      }
      if (newModules.length > 0 || found.some(({ kind }) => kind !== 'platform')) continue;
      const reached = [...paths].filter(
        (path) => this.meanings.get(keyOf(path))?.kind === 'include',
      );
      return { effects, includes: unique(reached.map((path) => includeNameIn(path).name)) };
    }
  }

  /** A name that the sources lack counts as the platform's, so that the rest is still analysed. */
  private *meaningOf(path: string, own: string): Reading<Meaning> {
    const { name, namespace } = includeNameIn(path);
    if (
      name === '' ||
      name.startsWith('Glide') ||
      ALWAYS_DEFINED.has(name) ||
      JAVA_ROOTS.has(name)
    ) {
      return PLATFORM;
    }
    const { include } = yield* this.includes.include(
      name,
      namespace ?? own,
      namespace !== undefined,
    );
    const script = include && !include.unreadable ? compile(include.script) : undefined;
    if (script && !script.fault) return { kind: 'include', script };
    return /^[a-z_]/.test(name) ? { kind: 'variable' } : PLATFORM;
  }
}
