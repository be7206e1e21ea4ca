import { readFileSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { LRUCache } from 'lru-cache';
import { getOrCreate } from '../../core/collections.js';
import { AUTOMATION } from '../automation/all.js';
import { Configuration } from '../configuration/configuration.js';
import { summariseRules } from '../configuration/support.js';
import { explore } from '../explore.js';
import { HOST_CALLS } from '../glide/host/calls.js';
import { OutOfMemory, Sandbox } from '../sandbox/sandbox.js';
import { Link } from './link.js';
import type { WorkerTask, WorkerMessage, WorkerSetup } from './protocol.js';
import { rehearse } from './rehearsal.js';

const setup = workerData as WorkerSetup;

// The sandbox asks this thread's Date for the local zone, and scripts must see UTC on every
// machine.
Date.prototype.getTimezoneOffset = () => 0;

const loading = Sandbox.restore(readFileSync(setup.wasmPath), readFileSync(setup.imagePath));
if (setup.isAhead) void loading.then(rehearse);
const configurations = new LRUCache<string, Configuration>({ max: 32 });

function perform(task: WorkerTask, sandbox: Sandbox): WorkerMessage {
  const { work, configurationToken: token } = task;
  const link = new Link(setup, task);
  const configuration =
    token === undefined
      ? new Configuration(task.remote)
      : getOrCreate(configurations, token, () => new Configuration(task.remote));
  try {
    const result =
      'job' in work
        ? explore(work.job, {
            link,
            sandbox,
            configuration,
            automation: AUTOMATION,
            hostCalls: HOST_CALLS,
          })
        : link.run(summariseRules(configuration, sandbox, work.rulesOf));
    return { result, retire: sandbox.hasGrown };
  } catch (error) {
    if (error instanceof OutOfMemory) return { outOfMemory: true };
    throw error;
  }
}

parentPort!.on('message', async (task: WorkerTask) => {
  const sandbox = await loading;
  parentPort!.postMessage(perform(task, sandbox));
  // Done now, this overlaps with the caller's work on the result.
  sandbox.reset();
});
