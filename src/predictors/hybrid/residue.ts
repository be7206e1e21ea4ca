import { groupBy, unique } from '../../core/collections.js';
import type { Difference } from '../../core/prediction.js';
import { isIn, where } from '../../core/query/filter.js';
import type { Job } from '../../engine/execution.js';
import type { Episode } from '../learned/induction/episode.js';
import { Records } from '../learned/induction/records.js';
import { repeatOf, type Request } from '../learned/induction/scene.js';
import { observationsOf } from '../learned/transitions.js';
import type { Archive } from './archive.js';
import { stillValid } from './edits.js';
import type { Past, Replay, Replayer } from './replay.js';

/** What is known to happen, as the requests that learned effects start from. The action's record comes first. */
export function requestsOf(action: Omit<Request, 'values'>, changes: readonly Difference[]): Request[] {
  const byRecord = groupBy(changes, (change) => change.sys_id);
  return unique([action.id, ...byRecord.keys()]).map((id) => {
    const entries = byRecord.get(id) ?? [];
    const fields = groupBy(entries.filter(({ field }) => field !== ''), ({ field }) => field);
    const values = Object.fromEntries([...fields].flatMap(([field, repeats]) => repeats.map((change, at) => [repeatOf(field, at), change.new])));
    return { op: entries[0]?.op ?? action.op, table: entries[0]?.table ?? action.table, id, values };
  });
}

function episodeOf(past: Past, { execution: { record }, echoes }: Replay): Episode {
  const { op } = past.transaction.writes.find(({ id }) => id === record.sys_id)!;
  const { label, now, user, logged, rows } = past;
  const setting = { records: new Records(rows), requests: requestsOf({ op, table: record.table, id: record.sys_id }, echoes), now, user };
  return { label, setting, observations: observationsOf(logged), refused: [], weight: 1 };
}

/**
 * The past transactions as episodes that start from all that today's readable rules reproduce of them,
 * so that only the rest is left to learn. Empty when there is no rest.
 */
export async function unexplainedEpisodes(archive: Archive, pasts: readonly Past[], replayer: Replayer, { order, user }: Job): Promise<Episode[]> {
  await archive.load([{ table: 'sys_user', filter: where(isIn('user_name', unique([user, ...pasts.map((past) => past.user)]))), fields: ['user_name', 'name'] }]);
  const replays = new Map<Past, Replay>();
  for (const past of pasts) {
    const replay = await replayer.replay(past, order);
    // It did happen, so a replay that is refused has the wrong input or state.
    if (replay?.execution.outcome === 'committed') replays.set(past, replay);
  }
  if (![...replays].some(([past, { agreed }]) => agreed < past.logged.length)) return [];
  return (await stillValid(archive, replays)).map((past) => episodeOf(past, replays.get(past)!));
}
