import type { RecordedCase } from '../bench/recorded.js';
import type { Action } from '../core/action.js';
import { unique, uniqueBy } from '../core/collections.js';
import { CascadeError, hasCode, messageOf } from '../core/errors.js';
import { makePrediction, type Change } from '../core/prediction.js';
import type { Predictor } from '../core/predictor.js';
import { is, where } from '../core/query/filter.js';
import { idOf, type Reader, type Source } from '../core/reader.js';
import { readOne, runOn, together } from '../core/reading.js';
import { formatTime, parseTime, SECOND } from '../core/time.js';
import type { RecordKey } from '../engine/execution.js';
import { SecretWatch } from '../instance/masking.js';
import type { Transport } from '../instance/remote/transport.js';
import { resolveAction } from '../instance/resolve-action.js';
import { Schema } from '../instance/schema.js';
import { withSight } from '../instance/sight.js';
import { takeSnapshot } from '../instance/snapshot.js';
import { executePredictor, measured } from '../predictors/execute.js';
import type { PreviewStep } from '../predictors/preview.js';
import { takeBaseline, type Baseline } from './baseline.js';
import { recordsIn, snapshotBefore } from './before.js';
import type { RecordingFolder } from './folder.js';
import { markGenerated } from './generated.js';
import { observe, type Observation } from './observe.js';
import { settle, type Patience } from './settle.js';
import { Tape } from './tape.js';
import { watchList } from './watched.js';
import { instanceTime, sendWrite, type WriteReply } from './write.js';

export interface RecorderSettings {
  predictor: Predictor;
  /** Whom the instance takes the caller for. */
  user: string;
  /** Tables to add to the saved list. */
  watch: readonly string[];
  /** The most rows of one table that are read beforehand for no other reason than that they are there. */
  records: number;
  patience: Patience;
  onStage?(doing: string): void;
  /** Called before anything is written, with secrets masked. */
  onPrediction?(step: PreviewStep): Promise<void>;
}

export interface Recording {
  folder: string;
  recorded: RecordedCase;
  /** For the names of records: it remembers what it read before the write. */
  reader: Reader;
  schema: Schema;
}

const SNAPSHOT_TABLES = 100;

/** Performs actions on an instance, and saves what each changed as a case. */
export class Recorder {
  constructor(
    private readonly transport: Transport,
    private readonly source: Source,
    private readonly folder: RecordingFolder,
    private readonly settings: RecorderSettings,
  ) {}

  async record(given: Action, place?: string): Promise<Recording> {
    const { source, settings: { predictor, user, watch, records, onStage, onPrediction } } = this;
    this.folder.demandNoUnconfirmedWrite();
    onStage?.('Predicting');
    const secrets = new SecretWatch(source.reader());
    const tape = new Tape(secrets);
    const now = formatTime(await instanceTime(this.transport, given.table));
    const schema = new Schema();
    const action = await resolveAction(secrets, given, place, schema);
    const predictWith = (chosen: Predictor) => chosen.predict({ action, reader: withSight(tape, chosen.sees, action), user, now, step: 1, trial: 1 });
    const raw = await measured({ reader: tape }, () => predictWith(predictor));
    // Whichever predictor is shown, the case must hold what running the rules reads.
    if (!['execute', 'hybrid'].includes(predictor.name)) await predictWith(executePredictor);
    const [shownAction, prediction] = [await secrets.maskAction(action), await secrets.mask(raw, action)];
    const answers = await runOn(secrets, tape.answers(schema));
    await onPrediction?.({ action: shownAction, prediction, reader: secrets, schema });

    onStage?.('Reading the instance as it is');
    const written = unique([action.table, ...raw.changes.map(({ table }) => table)]);
    const taken = await takeSnapshot(source.reader(), [action.table], { records, tables: SNAPSHOT_TABLES });
    const list = await runOn(secrets, watchList(schema, await this.folder.watched(), { table: action.table, reached: taken.taken, added: watch, written }));
    await this.folder.saveWatched(list.saved);
    const likely = [...(action.sys_id ? [{ table: action.table, sys_id: action.sys_id }] : []), ...tape.records(), ...recordsIn(taken.snapshot)];
    // A second's margin, since the nodes of an instance keep their own time.
    const since = formatTime((await instanceTime(this.transport, action.table)) - SECOND);
    const baseline = await runOn(source.reader(), takeBaseline(schema, { since, watched: list.watched, likely, smallRows: records }));

    onStage?.('Writing');
    const { reply, writtenAt, window } = await this.write(action, schema, baseline);
    try {
      onStage?.('Waiting for async work');
      const observed = await this.watchOutcome(action, schema, window, reply);
      await runOn(secrets, together(unique(observed.changes.map(({ table }) => table)).map((table) => schema.table(table))));
      const changes = markGenerated(observed.changes, action, window, schema, await instanceTime(this.transport, action.table));
      const gaps = uniqueBy([...baseline.unobserved, ...observed.unobserved, ...list.unobserved], ({ message }) => message);
      const truth = await secrets.mask(makePrediction({ changes: changes as Change[], gaps, messages: reply.messages }), action);
      const recorded: RecordedCase = {
        format: 1,
        instance: this.transport.origin.host,
        action: shownAction,
        now: writtenAt,
        user,
        outcome: reply.outcome,
        changes: truth.changes,
        messages: truth.messages,
        unobserved: truth.gaps,
        watched: list.watched,
        predictor: predictor.name,
        prediction,
      };
      const before = await runOn(secrets, snapshotBefore(schema, taken, baseline, [...likely, ...changes]));
      return { folder: await this.folder.save(recorded, before, answers), recorded, reader: secrets, schema };
    } catch (error) {
      const fate = reply.outcome === 'committed' ? 'made' : 'sent, and aborted by the instance';
      throw new CascadeError('NOT_RECORDED', `The write was ${fate}, but no case was saved: ${messageOf(error)}`, { cause: error });
    }
  }

  private async write(action: Action, schema: Schema, baseline: Baseline): Promise<{ reply: WriteReply; writtenAt: string; window: Baseline }> {
    const table = await runOn(this.source.reader(), schema.table(action.table));
    const sentAt = formatTime(await instanceTime(this.transport, action.table));
    await this.folder.markUnconfirmed(this.transport.origin.host, action, sentAt);
    const reply = await sendWrite(this.transport, table, action).catch(async (error: unknown) => {
      if (hasCode(error, 'WRITE_FATE_UNKNOWN')) throw await this.unknownFate(error, action, schema, baseline);
      if (error instanceof CascadeError) await this.folder.confirm();
      throw error;
    });
    await this.folder.confirm();

    // The record's own stamp is the better clock, unless the write changed nothing and left the old one.
    const { sys_updated_on: stamp = '', sys_mod_count: count } = reply.row ?? {};
    const before = baseline.records.get(`${table.lineage.at(-1)} ${action.sys_id}`)?.row;
    const isFresh = parseTime(stamp) !== undefined && count !== before?.sys_mod_count;
    const since = isFresh && stamp < baseline.since ? formatTime(parseTime(stamp)! - SECOND) : baseline.since;
    return { reply: { ...reply, row: isFresh ? reply.row : reply.row && { sys_id: idOf(reply.row) } }, writtenAt: isFresh ? stamp : sentAt, window: { ...baseline, since } };
  }

  private async watchOutcome(action: Action, schema: Schema, baseline: Baseline, { row }: Pick<WriteReply, 'row'>): Promise<Observation> {
    const { user, patience } = this.settings;
    const author = row?.sys_updated_by;
    // Async work runs as the caller or as the system. With no fresh stamp to say who the caller is, nobody is left out.
    const isOurs = (name = '') => !author || [author, user, 'system', ''].includes(name);
    const unsettled = await settle(() => this.source.reader(), schema, baseline, isOurs, patience);
    const own: RecordKey[] = row ? [{ table: action.table, sys_id: idOf(row) }] : [];
    const { changes, unobserved } = await runOn(this.source.reader(), observe(schema, baseline, isOurs, own));
    const otherUser = author && author !== user ? [{ kind: 'user', message: `The write was made as ${author}, and predicted as ${user}. Give --user ${author}.` }] : [];
    const isOwn = ({ sys_id: id }: RecordKey) => Number(id === (own[0]?.sys_id ?? action.sys_id));
    return { changes: changes.toSorted((a, b) => isOwn(b) - isOwn(a)), unobserved: [...unsettled, ...otherUser, ...unobserved] };
  }

  /** What can be seen helps the user decide, but proves nothing: the write may still be running. */
  private async unknownFate(error: CascadeError, action: Action, schema: Schema, baseline: Baseline): Promise<CascadeError> {
    this.settings.onStage?.('Looking for traces of the write');
    const seen = await this.watchOutcome(action, schema, baseline, {}).then(
      ({ changes }) => {
        const records = unique(changes.map(({ op, table, sys_id: id }) => `${op} of ${table} ${id}`));
        return records.length === 0 ? 'No change has been seen since.' : `Seen since: ${records.slice(0, 5).join(', ')}${records.length > 5 ? ' and more' : ''}.`;
      },
      () => 'The instance could not be read afterwards.',
    );
    return new CascadeError(error.code, `${error.message}\n${seen} No case was saved. To record into this folder again, delete ${this.folder.unconfirmedPath}.`);
  }
}

/** The account, if it is a user that the prediction can act as. */
export async function defaultUser(reader: Reader, account: string | undefined): Promise<string> {
  if (!account || account === 'admin') return 'admin';
  const { rows, hiddenRows } = await runOn(reader, readOne({ table: 'sys_user', filter: where(is('user_name', account)), fields: ['user_name'] }));
  return rows[0]?.user_name ?? (hiddenRows ? account : 'admin');
}
