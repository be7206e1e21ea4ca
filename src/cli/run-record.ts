import { CascadeError, InputError, messageOf } from '../core/errors.js';
import { SECOND } from '../core/time.js';
import { scoreStep } from '../evaluation/metrics/scores.js';
import { readActions } from '../instance/action-file.js';
import { placeOf } from '../instance/files/text.js';
import { connect } from '../instance/remote/connection.js';
import { remoteSource } from '../instance/remote/open.js';
import { settingsFrom } from '../instance/remote/settings.js';
import { checkUser } from '../instance/resolve-action.js';
import { isUrlSpec } from '../instance/sources.js';
import { createPredictor, type PredictorOptions } from '../predictors/registry.js';
import { checkActions } from '../recording/check-actions.js';
import { RecordingFolder } from '../recording/folder.js';
import { demandPermission } from '../recording/permission.js';
import { defaultUser, Recorder, type RecorderSettings } from '../recording/recorder.js';
import { labelsFor, predictionLines } from '../report/prediction/render.js';
import { printable } from '../report/printable.js';
import { recordingLines } from '../report/recording.js';
import { printJson } from './options.js';
import { printLines, terminalView } from './predict/output.js';
import { note } from './predict/progress.js';
import { BULK_READING } from './remote-progress.js';

export interface RecordFlags extends PredictorOptions {
  instance?: string[];
  action: string;
  out: string;
  allowWrites?: boolean;
  confirmHost?: string;
  predictor: string;
  user?: string;
  watch?: string[];
  records: number;
  settle: number;
  maxWait: number;
  verbose?: boolean;
  json?: boolean;
}

function demandLiveInstance({ instance: specs = [], allowWrites }: RecordFlags): string | undefined {
  if (!allowWrites) throw new InputError('WRITES_NOT_ALLOWED', 'record performs the action on the instance, for good. Add --allow-writes if you mean that, or use "cascade predict".');
  if (specs.length > 1 || !specs.every(isUrlSpec)) {
    throw new InputError('BAD_SOURCE', 'record takes one live instance, by URL. To record on "demo" or on files, start "cascade serve" and give its URL.');
  }
  return specs[0];
}

/** Running the file again would repeat the actions that are done. */
function withProgressSoFar(error: unknown, done: number, place: string): unknown {
  if (done === 0) return error;
  const earlier = done === 1 ? 'Action 1 was' : `Actions 1 to ${done} were`;
  const message = `${messageOf(error)}\nStopped at ${place}. ${earlier} performed and saved; take ${done === 1 ? 'it' : 'them'} out of the file before you run it again.`;
  return new CascadeError(error instanceof CascadeError ? error.code : 'NOT_RECORDED', message, { cause: error });
}

export async function runRecord(flags: RecordFlags): Promise<void> {
  const spec = demandLiveInstance(flags);
  const given = await readActions(flags.action);
  const actions = [given].flat().map((action, at) => ({ action, place: `${placeOf(flags.action)}${Array.isArray(given) ? `, action ${at + 1}` : ''}` }));
  const folder = new RecordingFolder(flags.out);
  // First of all, since the file's actions may no longer check out if that write was made.
  folder.demandNoUnconfirmedWrite();
  const predictor = await createPredictor(flags.predictor, flags);
  const view = terminalView(flags);
  const connection = await connect(spec);
  const source = await remoteSource(connection, { ...BULK_READING, onProgress: ({ waiting }) => waiting && note(waiting) });
  const results: object[] = [];
  try {
    const reader = source.reader();
    await demandPermission(connection.transport.origin, reader, flags.confirmHost);
    await checkActions(reader, actions);
    if (flags.user) await checkUser(reader, flags.user);
    const { credentials } = settingsFrom(spec, connection.environment);
    const lead = () => (actions.length > 1 ? `${results.length + 1} of ${actions.length}: ` : '');
    const settings: RecorderSettings = {
      predictor,
      user: flags.user ?? (await defaultUser(reader, 'username' in credentials ? credentials.username : undefined)),
      watch: flags.watch ?? [],
      records: flags.records,
      patience: { quietMs: flags.settle * SECOND, longestMs: flags.maxWait * SECOND },
      onStage: (doing) => note(`${lead()}${doing}…`),
      async onPrediction(step) {
        if (!flags.json) printLines([...predictionLines(step.action, step.prediction, await labelsFor(step, view), view, `${lead()}Predicted for `), '']);
      },
    };
    const recorder = new Recorder(connection.transport, source, folder, settings);
    for (const { action, place } of actions) {
      const recording = await recorder.record(action, place).catch((error: unknown) => Promise.reject(withProgressSoFar(error, results.length, place)));
      const { scores, comparison } = scoreStep(recording.recorded.prediction, recording.recorded, []);
      results.push({ ...recording.recorded, folder: recording.folder, scores });
      if (!flags.json) printLines([...(await recordingLines(recording, comparison, view)), '']);
    }
  } finally {
    await source.close();
  }
  if (flags.json) printJson(Array.isArray(given) ? results : results[0]);
  else printLines([`Score it offline with: cascade eval --data ${printable(flags.out)}`]);
}
