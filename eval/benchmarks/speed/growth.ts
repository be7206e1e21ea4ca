// The commands that work on a whole configuration, at a usual size and at ten times that.
import { ok } from 'node:assert';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stableId } from '../../../src/core/ids.js';
import type { Row } from '../../../src/core/reader.js';
import { inTurns, probed, probedMemory, runNode, scratch, type Finding } from './measure.js';

const RULES_A_TABLE = 10;
const ROWS_A_TABLE = 20;

const times = <T>(length: number, make: (index: number) => T): T[] =>
  Array.from({ length }, (_, index) => make(index));

/** Each sets a field of its own, and the last also writes to a log. */
const rulesOf = (collection: string): Row[] =>
  times(RULES_A_TABLE, (index) => {
    const logs = `var log = new GlideRecord('u_log'); log.u_text = '${collection}'; log.insert();`;
    const sets = `current.u_field${index} = '${collection} ' + current.u_state;`;
    const isLast = index === RULES_A_TABLE - 1;
    return {
      sys_id: stableId(collection, index),
      name: `${collection} ${index}`,
      collection,
      when: isLast ? 'after' : 'before',
      order: String(100 + index),
      active: 'true',
      action_update: 'true',
      advanced: 'true',
      filter_condition: 'u_stateCHANGESTOdone',
      script: `(function () { ${isLast ? logs : sets} })();`,
    };
  });

function asXml(rule: Row): string {
  const columns = Object.entries(rule).map(
    ([name, value]) => `<${name}><![CDATA[${value}]]></${name}>`,
  );
  return `<record_update table="sys_script"><sys_script action="INSERT_OR_UPDATE">${columns.join('')}</sys_script></record_update>`;
}

/** The tables are in a snapshot, and their rules in an app's folder, a file each. */
function writeSources(count: number): { tables: string[]; data: string; app: string } {
  const tables = times(count, (index) => `u_item${index}`);
  const columns = ['u_state', ...times(RULES_A_TABLE, (index) => `u_field${index}`)];
  const column = (name: string, element: string) => ({ name, element, internal_type: 'string' });
  const rowsOf = (name: string) =>
    times(ROWS_A_TABLE, (index) => ({ sys_id: stableId('row', name, index), u_state: 'new' }));
  const content = {
    sys_db_object: [...tables, 'u_log'].map((name) => ({ name })),
    sys_dictionary: [
      ...tables.flatMap((name) => columns.map((element) => column(name, element))),
      column('u_log', 'u_text'),
    ],
    ...Object.fromEntries(tables.map((name) => [name, rowsOf(name)])),
  };
  const data = join(scratch, `tables-${count}.json`);
  const app = join(scratch, `app-${count}`);
  writeFileSync(data, JSON.stringify({ format: 1, tables: content }));
  mkdirSync(app, { recursive: true });
  for (const rule of tables.flatMap(rulesOf)) {
    writeFileSync(join(app, `sys_script_${rule.sys_id}.xml`), asXml(rule));
  }
  return { tables, data, app };
}

type Sources = ReturnType<typeof writeSources>;

const both = ({ data, app }: Sources) => ['--instance', data, '--instance', app];

/** `usual` is a number of tables. */
const JOBS: Readonly<Record<string, { usual: number; words(sources: Sources): string[] }>> = {
  rules: { usual: 30, words: both },
  map: { usual: 30, words: both },
  snapshot: {
    usual: 10,
    words: (sources) => [
      ...sources.tables,
      ...both(sources),
      '--max-tables=1000',
      `--out=snapshot-${sources.tables.length}.json`,
    ],
  },
  review: { usual: 10, words: ({ data, app }) => [app, '--instance', data] },
};

async function measure(command: string, sources: Sources, words: readonly string[]) {
  const output = await runNode(probed(command, ...words, '--json'));
  ok(output.includes(sources.tables.at(-1) ?? ''), `${command} did not reach the last table.`);
  return probedMemory();
}

export async function growth(): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const [command, { usual, words }] of Object.entries(JOBS)) {
    const at = (count: number) => {
      const sources = writeSources(count);
      return measure(command, sources, words(sources));
    };
    // The difference between two short runs is small, so chance must be kept out of it.
    const msAt = (count: number) => async () => (await at(count)).processorMs;
    const [leastMs = 0, smallMs = 0] = await inTurns(3, [msAt(1), msAt(usual)]);
    const large = await at(10 * usual);
    // Starting the command takes as long at any size, and would hide the growth.
    const ratio = (large.processorMs - leastMs) / (smallMs - leastMs);
    const work = (10 * usual - 1) / (usual - 1);
    findings.push({
      what: `${command} with ${10 * usual * RULES_A_TABLE} rules, against a tenth`,
      measured: `${(large.processorMs / 1000).toFixed(1)} s of processor time, ${large.peak.toFixed(0)} MB; ${ratio.toFixed(1)} times, start-up aside`,
      target: `${work.toFixed(1)} times`,
      met: ratio <= work,
    });
  }
  return findings;
}
