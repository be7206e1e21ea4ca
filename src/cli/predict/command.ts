import { Option, type Command } from 'commander';
import { addModelOptions } from '../model-options.js';
import { instanceOption, jsonOption, nowOption, repeated } from '../options.js';
import { predictorOption, userOption, type PredictFlags } from './options.js';

const EXAMPLES = `
Examples:
  cascade predict update incident INC0010001 state=6 --instance demo
  cascade predict insert incident short_description='No network' category=network --instance demo --explain
  cascade predict delete incident INC0010001 --instance demo --json
  cascade predict update incident --where 'active=true^priority=1' urgency=2 --instance demo
  cascade predict --script fix.js --scope x_acme_app --instance dev12345
  cascade predict --action writes.json --each --instance dev12345 --change update-set.xml --strict --markdown`;

export function registerPredict(program: Command): void {
  const command = program
    .command('predict')
    .description('show every field that a write would change, and why, without making it')
    .usage(
      '[options] (insert TABLE field=value… | update TABLE RECORD field=value… | delete TABLE RECORD | update|delete TABLE --where QUERY | --script FILE | --action FILE)',
    )
    .argument('[words...]', 'the write; RECORD is a sys_id, a number or a display value')
    .addOption(instanceOption())
    .option(
      '--action <file>',
      'read the action from a JSON file, or - for standard input; an array is a series of steps',
    )
    .addOption(
      new Option('--where <query>', 'write to each record that this encoded query finds').conflicts(
        ['action', 'each', 'change'],
      ),
    )
    .addOption(
      new Option(
        '--script <file>',
        'dry-run a background script, or a fix script or scheduled job of the sources by name',
      ).conflicts(['action', 'each', 'change', 'where']),
    )
    .option(
      '--scope <name>',
      "the application that --script runs in (default: global, or the named script's own)",
    )
    .option('--each', "treat the file's actions as independent, and total their side effects")
    .option(
      '--change <source>',
      'run with and without this update set or app, and show only what differs',
      repeated,
    )
    .addOption(
      new Option(
        '--explain',
        'show every rule and engine considered: fired, or the term that failed',
      ).conflicts('change'),
    )
    .addOption(
      new Option('--why <field>', 'show each write to a field or table.field; repeat it for more')
        .argParser(repeated)
        .conflicts('change'),
    )
    .addOption(predictorOption())
    .addOption(nowOption())
    .addOption(userOption())
    .option(
      '--strict',
      'exit 3 on a gap; with --change, on a difference, a new gap, or if none of its rules ran',
    )
    .option('--verbose', 'show every record, value and gap, however long')
    .addOption(jsonOption())
    .addOption(new Option('--markdown', 'print Markdown, for a review comment').conflicts('json'))
    .addHelpText('after', EXAMPLES);
  addModelOptions(command, { run: false }).action(
    async (words: string[], options: PredictFlags) => {
      const userIsGiven = command.getOptionValueSource('user') !== 'default';
      await (await import('./run.js')).runPredict(words, { ...options, userIsGiven });
    },
  );
}
