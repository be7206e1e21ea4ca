import type { Action } from '../../core/action.js';
import { isIn, where } from '../../core/query/filter.js';
import { idOf, type Reader, type Row } from '../../core/reader.js';
import { NAME_COLUMN, type App } from '../catalog/app.js';
import { isWritten } from '../catalog/bind.js';
import { fieldPlan, guardKey, placed, type FieldPlan, type Placement } from '../catalog/blueprint.js';
import { hasNamedValues } from '../catalog/kinds.js';
import type { Signal } from '../catalog/pattern.js';
import type { Random } from './random.js';
import { recordIds, targetsOf } from './records.js';
import { anyValue, startValue, type Setting } from './values.js';

/** A sort of write that people make. `resave` sends a value that the record already has. */
export interface Intent extends Signal {
  resave?: boolean;
}

/** Where and when an action is drawn. */
export interface Scene {
  app: App;
  state: Reader;
  cluster: number;
  now: number;
}

const DRAWS = 8;

const settingOf = ({ app, cluster, now }: Scene, random: Random): Setting => ({ now, related: (field) => random.pick(targetsOf(app, field, cluster)) ?? '' });

const heldBy = (app: App, row: Row, field: FieldPlan): string => row[app.column(field.key).name] || (field.role.kind === 'flag' ? 'false' : '');

/** An update that gives the field any value but the one that it has. */
export function revision(scene: Scene, field: FieldPlan, row: Row, random: Random): Action {
  const { app } = scene;
  const setting = settingOf(scene, random);
  const draws = Array.from({ length: DRAWS }, () => (field.role.start && random.chance(0.3) ? startValue : anyValue)(app, field, setting, random));
  const value = draws.find((drawn) => drawn !== heldBy(app, row, field)) ?? draws[0]!;
  return { op: 'update', table: app.table(field.table).name, sys_id: idOf(row), values: { [app.column(field.key).name]: value } };
}

/** A person fills in a new record's references and what its insert rules read, and leaves the rest to defaults. */
function insertion(scene: Scene, table: string, random: Random): Action {
  const { app } = scene;
  const listens = (placement: Placement) => placement.pattern.triggers.some((trigger) => trigger.op === 'insert' && placed(placement, trigger).table === table);
  const inputs = app.blueprint.placements.filter(listens).flatMap(({ pattern, fields }) =>
    pattern.fields.filter((role) => !isWritten(pattern, role) && role.default === undefined).map(({ name }) => fields[name]));
  const asked = ({ key, owner, target }: FieldPlan) => inputs.includes(key) || (owner === undefined && target !== undefined) || (key === guardKey(table) && random.chance(0.3));
  const cells = app.blueprint.fields
    .filter((field) => field.table === table && asked(field))
    .map((field) => [app.column(field.key).name, startValue(app, field, settingOf(scene, random), random)]);
  const { name, label } = app.table(table);
  const code = random.code(4).toUpperCase();
  const values = { [NAME_COLUMN]: `${label} ${code}`, ...Object.fromEntries(cells.filter(([, value]) => value !== '')) };
  return { op: 'insert', table: name, sys_id: app.id('new', code, scene.now), values };
}

/** An action on one of the cluster's seed records; undefined when none of them is left. */
export async function drawAction(scene: Scene, intent: Intent, random: Random): Promise<Action | undefined> {
  const { app, state, cluster } = scene;
  const ids = recordIds(app, intent.table, cluster);
  if (ids.length === 0) return undefined;
  if (intent.op === 'insert') return insertion(scene, intent.table, random);
  const table = app.table(intent.table).name;
  const [result] = await state.read([{ table, filter: where(isIn('sys_id', ids)) }]);
  const rows = random.shuffle(result!.rows);
  if (!rows[0]) return undefined;
  if (intent.op === 'delete') return { op: 'delete', table, sys_id: idOf(rows[0]) };

  const field = fieldPlan(app.blueprint, intent.field!);
  const update = (row: Row, value: string): Action => ({ op: 'update', table, sys_id: idOf(row), values: { [app.column(field.key).name]: value } });
  if (intent.resave) return update(rows[0], heldBy(app, rows[0], field));
  const goal = intent.value && hasNamedValues(field.role.kind) ? app.choice(field, intent.value).value : intent.value;
  const ready = goal === undefined ? undefined : rows.find((row) => heldBy(app, row, field) !== goal);
  // When every record is there already, moving one away lets a later action set the rules off again.
  return ready ? update(ready, goal!) : revision(scene, field, rows[0], random);
}
