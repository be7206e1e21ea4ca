import { ChatOpenAICompletions } from '@langchain/openai';
import { isObject } from '../../../core/collections.js';
import { answerIn, SUBMIT } from '../answer/answer.js';
import { jsonInText, parseArguments } from '../answer/json-in-text.js';
import type { ChatRequest, Message, Reply, WireCall } from '../endpoint/wire.js';

type Completing = ChatOpenAICompletions['completionWithRetry'];

/** Servers without a parser for a model's tool calls pass them on as text: `<tool_call>{"name": …, "arguments": …}</tool_call>`. */
function callsInText(text: string): Reply['calls'] {
  return jsonInText(text).flat().filter(isObject).flatMap(({ name, arguments: args, parameters }) => {
    const given = args ?? parameters;
    return typeof name === 'string' && given !== undefined ? [{ name, arguments: typeof given === 'string' ? given : JSON.stringify(given) }] : [];
  });
}

/** An answer, however it came, becomes a lone `submit`. Other calls get arguments that parse, so that their tools can say what is missing. */
function callsOf(reply: Reply, turn: number): WireCall[] {
  const made = reply.calls.length > 0 ? reply.calls : callsInText(reply.text);
  const submitted = made.findLast(({ name }) => name === SUBMIT);
  const answers = submitted !== undefined || (made.length === 0 && answerIn(reply) !== undefined);
  const calls = answers ? [{ id: submitted?.id, name: SUBMIT, arguments: JSON.stringify(answerIn(reply) ?? {}) }] : made;
  return calls.map(({ id, name, arguments: text }, at) => {
    const args = parseArguments(text);
    return { id: id ?? `call_${turn}_${at}`, type: 'function', function: { name: name || 'unnamed', arguments: JSON.stringify(isObject(args) ? args : {}) } };
  });
}

/** The plainest form of a message, which every server takes. */
function plain({ role, content, tool_calls: calls, tool_call_id: answers }: Omit<Message, 'content'> & { content: unknown }): Message {
  const text = Array.isArray(content) ? content.map((part: { text?: string }) => part.text ?? '').join('') : String(content ?? '');
  return { role, content: text, ...(calls?.length && { tool_calls: calls }), ...(answers && { tool_call_id: answers }) };
}

/** LangChain's OpenAI model, with its requests sent through `send`, which retries, caches and keeps the accounts. */
export function chatModel(model: string, send: (request: ChatRequest) => Promise<Reply>): ChatOpenAICompletions {
  async function complete({ messages, tools = [] }: Pick<ChatRequest, 'messages' | 'tools'>) {
    const unlabelled = JSON.parse(JSON.stringify(tools, (key, value: unknown) => (key === '$schema' ? undefined : value))) as ChatRequest['tools'];
    const reply = await send({ messages: messages.map(plain), tools: unlabelled });
    // LangChain takes a call whose id it has seen for one that is already answered, and some servers give every call the same id.
    const used = new Set(messages.flatMap(({ tool_calls: calls = [] }) => calls.map(({ id }) => id)));
    const fresh = reply.calls.map((call) => (call.id && !used.has(call.id) && used.add(call.id) ? call : { ...call, id: undefined }));
    const calls = callsOf({ ...reply, calls: fresh }, messages.length);
    const message = { role: 'assistant', content: reply.calls.length === 0 && calls.length > 0 ? '' : reply.text, ...(calls.length > 0 && { tool_calls: calls }) };
    return { id: `reply_${messages.length}`, choices: [{ index: 0, message }] };
  }

  class Relayed extends ChatOpenAICompletions {
    override completionWithRetry = complete as unknown as Completing;
  }
  return new Relayed({ model, apiKey: 'unused', disableStreaming: true });
}
