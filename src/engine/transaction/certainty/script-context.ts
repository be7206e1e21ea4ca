import { textBefore } from '../../../core/collections.js';
import { compile } from '../../../scripts/compile.js';
import type { Meaning, ScriptContext } from '../../../scripts/effects/reach.js';
import { ALWAYS_DEFINED, JAVA_ROOTS } from '../../../scripts/known-names.js';
import { includeNameIn } from '../../configuration/script-includes.js';
import { isPlatformName } from '../../glide/host/language.js';
import type { Transaction } from '../transaction.js';

/** What the analysis of a script in one application needs to know of the instance. */
export function scriptContextIn(tx: Transaction, scope = ''): ScriptContext {
  const { includes } = tx.configuration;
  const own = tx.link.run(includes.namespaceOf(scope)) ?? '';

  function meaningOf(path: string): Meaning {
    const { name, namespace } = includeNameIn(path);
    const root = textBefore(path, '.');
    if (JAVA_ROOTS.has(root) || (ALWAYS_DEFINED.has(root) && root !== 'previous')) {
      return { kind: 'platform' };
    }
    const declaring = tx.scripts.declaring(root);
    if (declaring) return { kind: 'variable', script: declaring };
    const isProvided = tx.scripts.provides(name);
    if (isProvided && /^(Glide|[a-z])/.test(name)) {
      return AMBIENT.has(name) ? { kind: 'variable' } : { kind: 'platform' };
    }
    if (name === '') return { kind: 'unreadable' };
    const { include, hidden } = tx.link.run(
      includes.include(name, namespace ?? own, namespace !== undefined),
    );
    if (include?.unreadable) return { kind: 'unreadable' };
    if (include) return { kind: 'include', script: compile(include.script) };
    if (isProvided || isPlatformName(path.replace(/^global\./, ''))) {
      return root === 'g_scratchpad' ? { kind: 'variable' } : { kind: 'platform' };
    }
    return /^[a-z_]\w*$/.test(root) && namespace === undefined && !hidden
      ? { kind: 'variable' }
      : { kind: 'unreadable' };
  }

  return {
    meaningOf,
    module(specifier) {
      const module = tx.link.run(includes.module(specifier, ''));
      return module && !module.unreadable ? compile(module.script) : undefined;
    },
    isTable: (name) => !tx.table(name).undescribed,
  };
}

const AMBIENT = new Set(['previous', 'event', 'answer']);
