import { expect, test } from 'vitest';
import { openWorld } from '../../src/bench/worlds/folder/stored.js';
import { episodesOf } from '../../src/learning/transitions.js';

const WRITES = 450;
const idOf = (number) => String(number).padStart(32, '0');
const ticket = (number) => ({ sys_id: idOf(number), u_queue: number % 2 ? 'odd' : 'even' });
const counter = (value) => ({ sys_id: 'c'.repeat(32), u_value: String(value) });

// Write n counts up, opens ticket n + 3 and deletes ticket n. Every seventh is held out.
const world = openWorld({
  instance: {
    tables: { u_counter: [counter(WRITES)], u_ticket: [0, 1, 2].map((n) => ticket(WRITES + n)) },
  },
  unseen: { tables: {} },
  cases: { shifts: {}, cases: [] },
  history: async () =>
    Array.from({ length: WRITES }, (_, n) => ({
      action: { op: 'delete', table: 'u_ticket', sys_id: idOf(n) },
      outcome: 'committed',
      changes: [],
      now: '2026-01-01 00:00:00',
      user: 'admin',
      held_out: n % 7 === 3,
      undo: {
        tables: { u_counter: [counter(n)], u_ticket: [ticket(n)] },
        deleted: { u_ticket: [{ sys_id: idOf(n + 3) }] },
      },
    })),
});

test('a learner sees each state of a long history as it was, and reads few rows for each', async () => {
  let rowsRead = 0;
  const counting = (reader) => ({
    async read(reads) {
      const results = await reader.read(reads);
      for (const { rows } of results) rowsRead += rows.length;
      return results;
    },
  });
  const transitions = (await world.training()).map((transition) => ({
    ...transition,
    before: () => counting(transition.before()),
  }));

  const episodes = await episodesOf(transitions, ['u_ticket', 'u_counter']);

  expect(episodes).toHaveLength(386);
  for (const { setting } of episodes) {
    const { records, requests } = setting;
    const n = Number(requests[0].id);
    const open = [n, n + 1, n + 2].map(ticket);
    expect(records.rowsOf('u_ticket')).toEqual(open);
    expect(records.matching('u_ticket', 'u_queue', open[0].u_queue)).toEqual([open[0], open[2]]);
    expect(records.get(idOf(n - 1))).toBeUndefined();
    expect(records.latest('u_counter', 'u_value')).toBe(String(n));
  }
  // A whole state is four rows, of which a write leaves two changed.
  expect(rowsRead).toBeLessThan(2.5 * episodes.length);
});
