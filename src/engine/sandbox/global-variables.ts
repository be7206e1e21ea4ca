import { textBefore, unique } from '../../core/collections.js';
import type { Script } from '../../scripts/compile.js';
import { sharedNamesReadBy } from '../../scripts/effects/effects.js';
import { outlineOf } from '../../scripts/effects/steps.js';
import { ALWAYS_DEFINED } from '../../scripts/known-names.js';
import { markPossibleChange } from '../transaction/certainty/marking.js';
import type { Frame } from '../transaction/frame.js';
import type { Transaction } from '../transaction/transaction.js';

/** The top-level variables that the rules of one context share. */
export class GlobalVariables {
  /** Who last set each. */
  private readonly owners = new Map<string, Frame>();

  private readonly declarers = new Map<string, Script>();

  constructor(private readonly tx: Transaction) {}

  clear(): void {
    this.owners.clear();
    this.declarers.clear();
  }

  declaring(name: string): Script | undefined {
    return this.declarers.get(name);
  }

  /** Taints the running actor if its script reads a name that another may have changed. */
  checkReads(script: Script): void {
    const { tx } = this;
    if (!tx.uncertainty.hasVariables) return;
    const isShared = (name: string) =>
      this.declarers.has(name) || !(ALWAYS_DEFINED.has(name) || tx.scripts.provides(name));
    for (const name of sharedNamesReadBy(script).filter(isShared)) {
      tx.taint(tx.uncertainty.ofVariable(name));
    }
  }

  /** A script that may not have run at all may have left its variables otherwise. */
  markWrites(script: Script, { uncertain: reason }: Frame): void {
    if (!reason || script.fault) return;
    const changed = outlineOf(script)
      .steps.filter((step) => step.kind === 'global')
      .filter(({ path, use }) => use !== 'read' || this.declarers.has(textBefore(path, '.')));
    for (const field of unique(changed.map(({ path }) => textBefore(path, '.')))) {
      if (field !== 'answer' && !ALWAYS_DEFINED.has(field)) {
        markPossibleChange(this.tx, { place: 'variable', table: '', field, reason });
      }
    }
  }

  note(script: Script, frame: Frame): void {
    const { tx } = this;
    const { variables, functions, freeNames } = script;
    for (const name of [...variables, ...functions]) this.declarers.set(name, script);
    if (tx.ties.watching) for (const name of freeNames) tx.ties.read(`variable:${name}`);
    for (const name of variables) {
      if (name === 'answer') continue;
      tx.ties.wrote(`variable:${name}`);
      const owner = this.owners.get(name);
      if (owner && owner.actor.cause.sys_id !== frame.actor.cause.sys_id) {
        tx.report.warnings.add(
          tx.notice(
            'shared_variable',
            `It overwrites the global variable "${name}" of "${owner.ruleName}". Wrap both scripts in a function.`,
            name,
          ),
        );
        if (tx.running.some(({ rule }) => rule === owner.actor.cause.sys_id)) {
          owner.read(tx.reasonFor('shared_globals'));
        }
      }
      this.owners.set(name, frame);
    }
  }
}
