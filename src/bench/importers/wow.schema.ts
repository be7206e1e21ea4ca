import { z } from 'zod';

const value = z.union([z.string(), z.number(), z.boolean(), z.null()]).optional();

const auditRow = z.looseObject({
  tablename: z.string(),
  fieldname: z.string(),
  oldvalue: value,
  newvalue: value,
  documentkey: value,
  record_checkpoint: value,
});

const step = z.looseObject({
  action: z.looseObject({ tool_name: z.string(), parameters: z.record(z.string(), z.unknown()).nullish() }),
  tool_response: z.unknown().optional(),
  audits: z.array(auditRow).nullish(),
  state_diff: z.unknown().optional(),
  ground_truth_state: z.looseObject({ sysauditrecord: z.array(auditRow) }).nullish(),
});

export type WowRow = z.infer<typeof auditRow>;
export type WowStep = z.infer<typeof step>;

export const jsonSchemas = { 'wow-trajectory': z.array(step) };
