import { readFileSync } from 'node:fs';
import { createContext, Script, type Context } from 'node:vm';
import { getOrCreate } from '../../../src/core/collections.js';
import { visible } from '../../../src/core/reader.js';
import { runNow, type Reading } from '../../../src/core/reading.js';
import { AUTOMATION } from '../../../src/engine/automation/all.js';
import { Configuration } from '../../../src/engine/configuration/configuration.js';
import type { ScriptExecution, Job } from '../../../src/engine/execution.js';
import { explore } from '../../../src/engine/explore.js';
import { HOST_CALLS } from '../../../src/engine/glide/host/calls.js';
import { LIMITS } from '../../../src/engine/limits.js';
import type { Completion, Sandbox, SandboxHost } from '../../../src/engine/sandbox/sandbox.js';
import type { Link } from '../../../src/engine/worker/link.js';
import { packageFile } from '../../../src/io/package-files.js';
import type { RowStore } from '../../../src/store/row-store.js';

/**
 * The same engine, Glide API and scripts with no sandbox: compiled once by V8, in a `node:vm`
 * context, on this thread. A context that is reused is the quickest, and isolates nothing.
 */
export function unsandboxed(
  store: RowStore,
  contexts: 'new' | 'reused',
): (job: Job) => ScriptExecution {
  const glide = new Script(readFileSync(packageFile('dist', 'guest.js'), 'utf8'));
  const scripts = new Map<string, Script>();
  let host: SandboxHost;
  let context: Context;
  let settle: (value: unknown, thrown: boolean) => string;
  function newContext(): void {
    context = createContext({ __host: (request: string) => host.call(request) });
    glide.runInContext(context);
    settle = context.__takeSettle();
  }
  newContext();
  const sandbox = {
    reset(next: SandboxHost): void {
      host = next;
      if (contexts === 'new') newContext();
    },
    evaluate: (code: string, filename: string): Completion =>
      JSON.parse(
        settle(
          getOrCreate(scripts, code, () => new Script(code, { filename })).runInContext(context),
          false,
        ),
      ),
  } as Sandbox;
  const run = <T>(reading: Reading<T>): T =>
    runNow(
      (request) =>
        'reads' in request ? request.reads.map((read) => visible(store.select(read))) : [],
      reading,
    );
  const link = {
    run,
    limits: LIMITS,
    startRun() {},
    remainingMs: () => Infinity,
    scriptClock: () => 0,
    beat: () => Infinity,
    report() {},
    crashedScript() {},
  } as unknown as Link;
  const configuration = new Configuration(false);
  return (job) =>
    explore(job, { link, sandbox, configuration, automation: AUTOMATION, hostCalls: HOST_CALLS });
}
