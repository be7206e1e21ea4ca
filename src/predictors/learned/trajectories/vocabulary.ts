import { getOrCreate } from '../../../core/collections.js';
import { isSysId } from '../../../core/ids.js';
import type { Change } from '../../../core/prediction.js';
import { looksNumeric } from '../../../core/query/compare.js';
import { idOf } from '../../../core/reader.js';
import type { Records } from '../../../learning/induction/known-records.js';
import { reportedOld } from '../../../learning/induction/simulated-transaction.js';
import type { WeightedStep } from './unattributed-rows.js';

const ENOUGH_VALUES = 2;
const FORMS: readonly ((value: string) => boolean)[] = [
  isSysId,
  looksNumeric,
  (value) => value === value.toLowerCase(),
];

/**
 * What given values were stored as, under any tool and operation: for the values that no effect of
 * this kind of write speaks of.
 */
export class ToolVocabulary {
  private readonly meanings = new Map<string, string>();
  private readonly stored = new Map<string, Set<string>>();
  private readonly reportedOlds = new Map<string, string>();

  constructor(weightedSteps: readonly WeightedStep[]) {
    for (const {
      precedent: {
        episode: { setting, observations },
      },
    } of weightedSteps.toSorted((a, b) => a.nearness - b.nearness)) {
      for (const { op, table, id, facts } of observations.slice(1)) {
        const { values } = setting.requests.find((request) => request.id === id)!;
        for (const [field, { value, outline }] of facts) {
          getOrCreate(this.stored, `${table}.${field}`, () => new Set<string>()).add(value);
          if (values[field] && !outline && !looksNumeric(values[field])) {
            this.meanings.set(`${field} ${values[field]}`, value);
          }
          const old = facts.get(reportedOld(field));
          if (old && !old.outline && op === 'update') this.reportedOlds.set(field, old.value);
        }
      }
    }
  }

  /** The change as the log would have it; undefined when the field would not take such a value. */
  respell(change: Change, records: Records): Change | undefined {
    const value = this.meaningOf(change, records);
    const old =
      change.op === 'update' && change.old === ''
        ? (this.reportedOlds.get(change.field) ?? '')
        : change.old;
    return value === undefined || value === old ? undefined : { ...change, old, new: value };
  }

  private meaningOf({ table, field, new: given }: Change, records: Records): string | undefined {
    const known = this.meanings.get(`${field} ${given}`);
    if (known !== undefined || given === '') return known ?? given;
    const stored = [...(this.stored.get(`${table}.${field}`) ?? [])];
    const form =
      stored.length < ENOUGH_VALUES ? undefined : FORMS.find((holds) => stored.every(holds));
    if (!form || form(given)) return given;
    if (form === isSysId) {
      return (
        records.tables
          .flatMap((name) => records.rowsOf(name))
          .findLast((row) => isSysId(idOf(row)) && Object.values(row).includes(given))?.sys_id ??
        given
      );
    }
    return (
      stored.find((value) => value === given.toLowerCase()) ??
      (form === looksNumeric ? undefined : given)
    );
  }
}
