import { ENGINE_ROWS } from './demo/engines.js';
import { RECORDS } from './demo/records.js';
import { CHANGE_RULES } from './demo/rules-change.js';
import { INCIDENT_RULES } from './demo/rules-incident.js';
import { PEOPLE_RULES } from './demo/rules-people.js';
import { TASK_RULES } from './demo/rules-task.js';
import { SCRIPT_INCLUDES } from './demo/script-includes.js';
import { SCHEMA_ROWS } from './demo/tables.js';
import type { Layer } from './layer.js';

/** The source `demo`: a small service desk, written for this project. */
export const demoLayer = (): Layer => ({
  tables: {
    ...SCHEMA_ROWS,
    ...ENGINE_ROWS,
    ...RECORDS,
    sys_script: [...TASK_RULES, ...INCIDENT_RULES, ...CHANGE_RULES, ...PEOPLE_RULES],
    sys_script_include: SCRIPT_INCLUDES,
  },
});
