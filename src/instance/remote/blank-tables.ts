import type { Exchange } from './exchange.js';
import { hasCode } from './failures.js';
import { fetchPage } from './page.js';
import { grantAdvice } from './roles.js';

/** Every real instance has rows in these. */
const NEVER_EMPTY = new Set(['sys_script', 'sys_script_include', 'sys_db_object', 'sys_dictionary', 'sys_properties']);

/**
 * An account without the right to a table may be told that it has no rows, with a count of zero. Gives the reason to suspect
 * that, for a table that cannot be empty and shows no row even without a filter.
 */
export async function whyBlank(exchange: Exchange, table: string): Promise<string | undefined> {
  if (!NEVER_EMPTY.has(table)) return undefined;
  try {
    const page = await fetchPage(exchange, { table, query: '', fields: ['sys_id'], size: 1, offset: 0 });
    const blank = page.kind === 'rows' ? page.rows.length === 0 && !page.total && !page.emptyTable : page.kind === 'no_table' && table === 'sys_script';
    return blank ? `${table} shows no row at all, so its rows are possibly hidden; ${grantAdvice(table)}` : undefined;
  } catch (error) {
    if (hasCode(error, 'BUDGET_SPENT')) return error.message;
    throw error;
  }
}
