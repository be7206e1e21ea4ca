import type { Notice } from '../../core/prediction.js';
import type { Reason } from '../transaction/certainty/reasons.js';
import { reasonFromGap } from '../transaction/certainty/reasons.js';
import type { Actor } from '../transaction/frame.js';
import type { Refusal } from '../transaction/record-state.js';
import type { Transaction } from '../transaction/transaction.js';

/** Whether the user may do something. Without a denial, they may. */
export interface Verdict {
  denial?: Refusal;
  /** Why the instance may decide otherwise. */
  uncertain?: Reason;
}

export const ALLOWED: Verdict = {};

export function unknown(tx: Transaction, gap: Notice): Verdict {
  tx.report.gaps.add(gap);
  return { uncertain: reasonFromGap(gap) };
}

/** Every check must pass. A certain denial settles it, and the rest are not made. */
export function allOf(checks: readonly (() => Verdict)[]): Verdict {
  let result = ALLOWED;
  for (const check of checks) {
    const verdict = check();
    if (verdict.denial && !verdict.uncertain) return verdict;
    result = {
      denial: result.denial ?? verdict.denial,
      uncertain: result.uncertain ?? verdict.uncertain,
    };
  }
  return result;
}

/** One check must pass. A certain pass settles it, and the rest are not made. */
export function anyOf(checks: readonly (() => Verdict)[]): Verdict {
  const verdicts: Verdict[] = [];
  for (const check of checks) {
    const verdict = check();
    if (!verdict.denial && !verdict.uncertain) return verdict;
    verdicts.push(verdict);
  }
  return {
    denial: verdicts.every(({ denial }) => denial) ? verdicts[0]?.denial : undefined,
    uncertain: verdicts.find(({ uncertain }) => uncertain)?.uncertain,
  };
}

/**
 * Makes a check as an actor of its own. One that is stopped denies nothing.
 * @param check Gives the reason to deny, if there is one.
 * @param ifThrown The reason to deny when its script throws.
 */
export function verdictOf(
  tx: Transaction,
  actor: Actor,
  check: () => string | undefined,
  ifThrown?: string,
): Verdict {
  let message: string | undefined;
  const { stop, taint, decidedBy, thrown } = tx.act(actor, (frame) => {
    message = check();
    frame.access = { denial: message };
  });
  if (stop) return { uncertain: reasonFromGap(stop) };
  if (thrown) message = ifThrown;
  return {
    denial: message ? { ...actor.cause, message } : undefined,
    uncertain: decidedBy ?? taint?.reason,
  };
}
