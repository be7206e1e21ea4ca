import { textBefore } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { checkReplaceable, PRIVATE, streamWhole } from '../io/output.js';
import type { TranscriptTurn } from '../predictors/model/conversation.js';
import { TASK } from '../predictors/model/task.js';
import { traceFromTranscript, type Trace } from '../predictors/model/traces.js';
import { readRun } from './run-folder/folder.js';
import { readResults } from './run-folder/journal.js';
import type { Result } from './run-folder/result.js';

export interface TraceOptions {
  /** A run's folder. */
  data: string;
  out: string;
  /** The least `iou_record` of a step that is kept. Default 1. */
  minScore?: number;
}

/** Anyone's chats have this shape, so ours are known by the first words of their task. */
const EXPORT_START = `{"messages":[{"role":"system","content":"${textBefore(TASK, '\n')}`;

function traceIn({ error, detail = {} }: Result): Trace | undefined {
  const { transcript, agent } = detail as {
    transcript?: TranscriptTurn[];
    agent?: { tools?: string[] };
  };
  return error === undefined && transcript && agent?.tools
    ? traceFromTranscript(transcript, agent.tools)
    : undefined;
}

/**
 * Writes the discovery agent's good runs as chat JSON Lines, but none on a held-out pattern. A
 * run's secrets are already masked.
 */
export async function exportTraces({
  data,
  out,
  minScore = 1,
}: TraceOptions): Promise<{ examples: number; left_out: number }> {
  await readRun(data);
  await checkReplaceable(out, 'an export of traces', (head) => head.startsWith(EXPORT_START));
  return streamWhole(
    out,
    async (write) => {
      const counts = { examples: 0, left_out: 0 };
      for await (const result of readResults(data)) {
        const trace = traceIn(result);
        if (!trace || result.held_out) continue;
        const isGood = (result.scores.iou_record ?? 0) >= minScore;
        if (isGood) await write(`${JSON.stringify(trace)}\n`);
        counts[isGood ? 'examples' : 'left_out']++;
      }
      if (counts.examples > 0) return counts;
      throw new InputError(
        'NO_TRACES',
        counts.left_out > 0
          ? `None of the ${counts.left_out} traces in ${data} scores ${minScore} or more. Lower --min-score.`
          : `${data} holds no trace of the agent. Make a run with --predictor discovery.`,
      );
    },
    PRIVATE,
  );
}
