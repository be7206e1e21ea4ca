import type { Command } from 'commander';
import { instanceOption, jsonOption, printJson } from '../options.js';

export function registerRules(program: Command): void {
  program
    .command('rules')
    .description('list the active rules in running order, with inherited ones and what cannot be run')
    .argument('[table]', 'only the rules that run on this table')
    .addOption(instanceOption())
    .addOption(jsonOption())
    .addHelpText('after', '\nExample:\n  cascade rules incident --instance demo')
    .action(async (table: string | undefined, options: { instance?: string[]; json?: boolean }) => {
      const { listRules, openInstance } = await import('../../predictors/library.js');
      const instance = await openInstance(...(options.instance ?? []));
      const listing = await listRules(instance, table).finally(() => instance.close());
      if (options.json) return printJson(listing);
      const [{ listingLines }, { printLines, terminalView }] = await Promise.all([import('../../report/prediction/rules.js'), import('../predict/output.js')]);
      printLines(listingLines(listing, table, terminalView({})));
    });
}
