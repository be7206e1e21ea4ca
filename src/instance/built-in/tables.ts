import type { Row } from '../../core/reader.js';

/** Our own description of a common out-of-box table, used only when the sources do not define it. */
export interface BuiltInTable {
  label: string;
  parent?: string;
  /** `sys_dictionary` rows for the columns that the table adds. */
  dictionary: readonly Row[];
  /** `sys_choice` rows. */
  choices: readonly Row[];
  /** Its `sys_number` row. */
  number?: Row;
}

const TABLES = new Map<string, BuiltInTable>();

export const builtInTable = (name: string): BuiltInTable | undefined => TABLES.get(name);
