import type { Automation } from '../transaction/automation.js';
import { ASSIGNMENT_RULES } from './assignment/assign-task.js';
import { CASCADE_RULES } from './cascades/cascade-delete.js';
import { FLOWS } from './flows/automation.js';
import { DATA_LOOKUPS } from './lookups/look-up.js';
import { NOT_RUN } from './not-run/report.js';
import { NOTIFICATIONS } from './notifications/list.js';
import { ESCALATION } from './other-engines/escalation.js';
import { EXECUTION_PLANS } from './other-engines/execution-plans.js';
import { FIELD_NORMALIZATION } from './other-engines/normalization.js';
import { DATA_POLICIES } from './policies/enforce.js';
import { ROLE_INHERITANCE } from './roles/inherit.js';
import { BUSINESS_RULES } from './rules/run.js';
import { SLAS } from './slas/process.js';
import { STATE_MODELS } from './state-models/enforce.js';
import { WAITING_WORKFLOWS, WORKFLOWS } from './workflows/automation.js';

/** Where the order of two kinds at one step is fixed, it is the order of this list. */
export const AUTOMATION: readonly Automation[] = [
  CASCADE_RULES,
  BUSINESS_RULES,
  STATE_MODELS,
  FIELD_NORMALIZATION,
  ESCALATION,
  EXECUTION_PLANS,
  ROLE_INHERITANCE,
  DATA_LOOKUPS,
  ASSIGNMENT_RULES,
  DATA_POLICIES,
  WORKFLOWS,
  SLAS,
  WAITING_WORKFLOWS,
  FLOWS,
  NOT_RUN,
  NOTIFICATIONS,
];
