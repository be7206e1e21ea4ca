import type { Reader } from '../../core/reader.js';
import { findRow } from './episode.js';
import type { Random } from './random.js';
import type { Limits, TrueStep } from './stored.js';

export const NO_LIMITS: Limits = { hiddenRows: {}, protectedScripts: [] };

/** Adds to an account's limits until each step that has rules on its true path has one of them hidden, or its script protected. */
export async function restrict(state: Reader, steps: readonly TrueStep[], earlier: Limits, random: Random): Promise<Limits> {
  const limits = structuredClone(earlier);
  const hidden = () => Object.values(limits.hiddenRows).flat();
  for (const { path: { configuration } } of steps) {
    if (configuration.length === 0 || configuration.some(({ sys_id: id }) => hidden().includes(id) || limits.protectedScripts.includes(id))) continue;
    const { table, sys_id: id } = random.pick(configuration);
    const scripted = Boolean((await findRow(state, table, id))?.script) && table !== 'sysrule_assignment';
    if (table === 'sys_script_include' || (scripted && limits.protectedScripts.length < hidden().length)) limits.protectedScripts.push(id);
    else (limits.hiddenRows[table] ??= []).push(id);
  }
  return limits;
}
