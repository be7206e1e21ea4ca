import { Command, CommanderError } from 'commander';
import { CascadeError, messageOf } from '../core/errors.js';
import { packageVersion } from '../io/package-files.js';
import { printable } from '../report/printable.js';
import { registerCatalog } from './catalog/command.js';
import { registerDoctor } from './doctor/command.js';
import { registerEval } from './eval/command.js';
import { registerExport } from './export/command.js';
import { registerGenerate } from './generate/command.js';
import { registerMap } from './map/command.js';
import { registerMcp } from './mcp/command.js';
import { registerPredict } from './predict/command.js';
import { registerRecord } from './record/command.js';
import { registerReport } from './report/command.js';
import { registerReview } from './review/command.js';
import { registerRules } from './rules/command.js';
import { registerServe } from './serve/command.js';
import { registerSnapshot } from './snapshot/command.js';
import { guardStandardStreams } from './standard-streams.js';

const program = new Command('cascade')
  .description(
    'Predict every field that a ServiceNow write will change, and why; and score such predictors.',
  )
  .version(packageVersion())
  .addHelpText(
    'after',
    '\nExample:\n  cascade predict update incident INC0010001 state=6 --instance demo',
  )
  .exitOverride();

for (const register of [
  registerPredict,
  registerReview,
  registerMap,
  registerRules,
  registerDoctor,
  registerSnapshot,
  registerRecord,
  registerServe,
  registerMcp,
  registerEval,
  registerReport,
  registerGenerate,
  registerCatalog,
  registerExport,
]) {
  register(program);
}

guardStandardStreams();

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    const known = error instanceof CascadeError;
    const hint = known ? '' : '\nSet CASCADE_DEBUG=1 to see where this happened.';
    console.error(
      process.env.CASCADE_DEBUG
        ? error
        : `error: ${messageOf(error).split('\n').map(printable).join('\n')}${hint}`,
    );
    process.exitCode = known ? error.exitCode : 1;
  }
}
