import { z } from 'zod';

const value = z.union([z.string(), z.number(), z.boolean(), z.null()]).optional();

/** A row of `sys_audit`, as data sets hold it. Only the table and the field are always there. */
export const auditRowSchema = z.looseObject({
  tablename: z.string(),
  fieldname: z.string(),
  oldvalue: value,
  newvalue: value,
  documentkey: value,
  record_checkpoint: value,
});

export type AuditRow = z.infer<typeof auditRowSchema>;
