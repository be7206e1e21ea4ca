import type { Operation } from '../../../core/action.js';
import { unique } from '../../../core/collections.js';
import { isTrue } from '../../../core/query/compare.js';
import { is, isIn, where } from '../../../core/query/filter.js';
import { idOf, type ReadResult, type Row } from '../../../core/reader.js';
import { readOne } from '../../../core/reading.js';
import { configurationRead } from '../../../platform/schema.js';
import type { TableConfiguration } from '../../configuration/configuration.js';
import type { Automation } from '../../transaction/automation.js';
import { ANY } from '../../transaction/certainty/uncertainty.js';
import { readPath } from '../../transaction/fields.js';
import type { PossibleWrites } from '../../transaction/frame.js';
import { property } from '../../transaction/properties.js';
import { RecordState } from '../../transaction/record-state.js';
import { dependOn } from '../../transaction/search.js';
import type { Transaction } from '../../transaction/transaction.js';
import { Definition } from './definition.js';
import { possibleWritesOfDuration } from './relative-duration.js';
import { TaskSla } from './task-sla.js';

export const SLA_WRITES: PossibleWrites = {
  writes: [
    { table: 'task_sla', op: 'insert' },
    { table: 'task_sla', op: 'update', fields: [ANY] },
  ],
};

/** The columns that decide which of a task's SLAs move, and how. */
const DECISIVE = ['sla', 'active', 'stage'];

const definitionsOf = (configured: TableConfiguration): Row[] =>
  configured.rows('contract_sla').filter((row) => row.collection === configured.table.name);

function dependsOnContract(tx: Transaction, task: RecordState, definition: Definition): boolean {
  const tables = property(tx, 'com.snc.sla.contract.tables', true)?.split(/[\s,]+/);
  if (!tables?.includes(task.table.name)) return false;
  const table = tx.table('contract_rel_contract_sla');
  const links = tx.view.select(table, {
    filter: where(is('contract_sla', definition.id)),
    limit: 1,
  });
  return links.rows.length > 0 || links.hiddenRows || readPath(tx, task, 'contract') !== '';
}

/** One definition, applied to one task that has just been written. */
class Agreement {
  constructor(
    private readonly tx: Transaction,
    private readonly task: RecordState,
    private readonly definition: Definition,
    /** An inactive one still sees its running SLAs to their end. */
    private readonly isActive: boolean,
  ) {}

  process(running: readonly Row[]): void {
    const { tx, task, definition } = this;
    if (definition.row.condition_class) {
      tx.stop(
        'unsupported_api',
        'It tests its conditions with a class of its own.',
        definition.name,
      );
    }
    if (running.length === 0 && definition.attaches(task)) this.attach();
    for (const row of running) {
      const record = new RecordState(tx.table('task_sla'), row);
      tx.used(record.table, row);
      const sla = new TaskSla(tx, definition, task, record);
      if (definition.stops(task)) this.finish(sla, 'completed');
      else if (definition.resets(task)) {
        this.finish(sla, definition.row.reset_action === 'cancel' ? 'cancelled' : 'completed');
        this.attach();
      } else if (definition.cancels(task)) this.finish(sla, 'cancelled');
      else this.pauseOrResume(sla);
    }
  }

  private attach(): void {
    const { tx, task, definition } = this;
    if (!this.isActive) return;
    if (isTrue(definition.row.service_commitment)) {
      const message = 'It attaches through a service commitment, which we do not follow.';
      tx.stop('unsupported_api', message, definition.name);
    }
    if (dependsOnContract(tx, task, definition)) {
      const message = 'Whether it attaches depends on a service contract, which we do not follow.';
      tx.stop('unsupported_api', message, definition.name);
    }
    const record = new RecordState(tx.configurationOf('task_sla').table);
    const sla = new TaskSla(tx, definition, task, record);
    sla.start();
    sla.save();
    if (record.stored) this.pauseOrResume(sla);
  }

  private pauseOrResume(sla: TaskSla): void {
    if (this.definition.shouldBePaused(this.task, sla.isPaused) === sla.isPaused) return;
    if (sla.isPaused) sla.resume(this.tx.clock.now());
    else sla.pause(this.tx.clock.now());
    sla.save();
  }

  private finish(sla: TaskSla, stage: 'completed' | 'cancelled'): void {
    sla.finish(stage, this.tx.clock.now());
    sla.save();
  }
}

const ofTask = (id: string) => ({ filter: where(is('task', id)) });

function slasOf(tx: Transaction, task: RecordState, op: Operation): ReadResult | undefined {
  // A task that was just inserted has no SLAs on the instance.
  if (op === 'insert' && !tx.view.overlay.touches('task_sla')) return undefined;
  return tx.view.select(tx.table('task_sla'), ofTask(task.id));
}

const isRunning = (tx: Transaction, row: Row): boolean =>
  tx.table('task_sla').fields.has('active')
    ? isTrue(row.active)
    : !['completed', 'cancelled'].includes(row.stage ?? '');

/** The definitions of running SLAs that are no longer active, or are another table's. */
function formerDefinitions(tx: Transaction, slas: readonly Row[], active: readonly Row[]) {
  const ids = unique(slas.filter((row) => isRunning(tx, row)).map(({ sla = '' }) => sla)).filter(
    (id) => id !== '' && !active.some((row) => idOf(row) === id),
  );
  if (ids.length === 0) return [];
  return tx.link.run(readOne(configurationRead('contract_sla', where(isIn('sys_id', ids))))).rows;
}

/** Attaches, pauses, resumes, completes and cancels a task's SLAs. */
export function processSlas(tx: Transaction, task: RecordState, op: Operation): void {
  const active = definitionsOf(tx.configurationOf(task.table.name));
  if (op === 'delete' || active.length === 0) return;

  const { table } = tx.configurationOf('task_sla');
  const former = formerDefinitions(tx, slasOf(tx, task, op)?.rows ?? [], active);
  for (const row of [...active, ...former]) {
    const definition = new Definition(tx, row);
    const actor = {
      cause: { kind: 'sla', name: definition.name, sys_id: definition.id },
      basis: 'executed',
      table: task.table.name,
      current: task,
      possibleWrites: SLA_WRITES,
    } as const;
    tx.act(actor, () => {
      dependOn(tx, table, ['task', ...DECISIVE]);
      const found = slasOf(tx, task, op);
      const slas = found ? tx.rowsOf(table, found) : [];
      for (const sla of slas) tx.needColumns(table, sla, DECISIVE);
      new Agreement(tx, task, definition, active.includes(row)).process(
        slas.filter((sla) => sla.sla === definition.id && isRunning(tx, sla)),
      );
    });
  }
}

export const SLAS: Automation = {
  name: 'SLAs',
  table: 'contract_sla',
  possibleActors(tx, configured, op) {
    const definitions = op === 'delete' ? [] : definitionsOf(configured);
    if (definitions.length === 0) return [];
    const relative = unique(definitions.flatMap(({ duration_type: id }) => id || []));
    return [SLA_WRITES, ...relative.map((id) => possibleWritesOfDuration(tx, id))];
  },
  steps: {
    afterEngines(tx, task, op) {
      // On an instance they are a rule, "Run SLAs". This is for sources that lack it.
      const { rules } = tx.configurationOf(task.table.name);
      if (!rules.some(({ runsSlas }) => runsSlas)) processSlas(tx, task, op);
    },
  },
  readAhead: (tx, configured, id) =>
    definitionsOf(configured).length > 0
      ? tx.view.readAhead(tx.table('task_sla'), ofTask(id))
      : undefined,
};
