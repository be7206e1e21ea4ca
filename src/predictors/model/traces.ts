// An agent's saved transcript as the chat that it was, to tune a model on.

import { callsInText } from './agent/chat-model.js';
import { EVERY_TOOL, offeredTools } from './agent/toolbox.js';
import { parseArguments } from './answer/json-in-text.js';
import type { TranscriptTurn } from './conversation.js';
import type { Message, WireCall, WireTool } from './endpoint/wire.js';

export interface Trace {
  messages: Message[];
  tools: WireTool[];
}

function callsOf({ calls, text }: TranscriptTurn, place: number): WireCall[] {
  const made = calls?.map(({ name, args }) => ({ name, arguments: args })) ?? callsInText(text);
  return made.map(({ name, arguments: args }, index) => ({
    id: `call_${place}_${index}`,
    type: 'function',
    function: { name, arguments: JSON.stringify(parseArguments(args) ?? {}) },
  }));
}

/** The last attempt, if the monitor restarted the agent. Results follow their calls in order. */
export function traceFromTranscript(
  transcript: readonly TranscriptTurn[],
  toolNames: readonly string[],
): Trace {
  const attempt = transcript.slice(transcript.findLastIndex(({ role }) => role === 'system'));
  const unanswered: string[] = [];
  const messages = attempt.flatMap((turn, place): Message[] => {
    const { role, text: content } = turn;
    if (role === 'note') return [];
    if (role === 'tool') return [{ role, content, tool_call_id: unanswered.shift() }];
    const calls = role === 'assistant' ? callsOf(turn, place) : [];
    unanswered.push(...calls.map(({ id }) => id));
    if (calls.length === 0) return [{ role, content }];
    return [{ role, content: turn.calls ? content : '', tool_calls: calls }];
  });
  return {
    messages,
    tools: offeredTools(EVERY_TOOL.filter(({ name }) => toolNames.includes(name))),
  };
}
