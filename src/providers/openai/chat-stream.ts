import type OpenAI from "openai";
import type { ModelRequest } from "../../agent/model.js";
import { setOwn } from "../../json/json.js";
import { strictJson } from "../../dialects/strict-json.js";
import { throwDropped } from "../dropped-stream.js";
import type { ChatReply } from "./chat-format.js";

type CallDelta = Partial<OpenAI.ChatCompletionChunk.Choice.Delta.ToolCall>;

interface PartialCall {
  id?: string | undefined;
  function: { name: string; arguments: string };
}

/** Some servers give every call the index 0, or none. A new id, or a name after whole arguments, starts another. */
function startsAnother(delta: CallDelta, call: PartialCall): boolean {
  const { name, arguments: text } = delta.function ?? {};
  if (!name) return false;
  if (delta.id && call.id) return delta.id !== call.id;
  return Boolean(text?.trim()) && strictJson(call.function.arguments) !== undefined;
}

/** Adds the fields of a delta to a message. Beside `content` there are the servers' own, such as `reasoning`. */
function append(message: Record<string, unknown>, fields: object): void {
  for (const [key, piece] of Object.entries(fields)) {
    const before = Object.hasOwn(message, key) ? message[key] : undefined;
    if (typeof before === "string" && typeof piece === "string") setOwn(message, key, before + piece);
    else if (Array.isArray(before) && Array.isArray(piece)) before.push(...piece);
    else setOwn(message, key, piece ?? before ?? null);
  }
}

/** Joins the chunks of a stream. The SDK's own helper throws on the missing ids and roles of local servers. */
export async function joinChatStream(
  stream: AsyncIterable<OpenAI.ChatCompletionChunk>,
  { onText, signal }: ModelRequest,
): Promise<ChatReply> {
  const message: Record<string, unknown> = { role: "assistant", content: null };
  const calls: { index: number; call: PartialCall }[] = [];
  let finish: string | undefined;
  let usage: ChatReply["usage"];

  function addToCall(delta: CallDelta): void {
    const { index = calls.at(-1)?.index ?? 0, id, function: part, ...extras } = delta;
    const here = calls.filter((entry) => entry.index === index).map((entry) => entry.call);
    let call = here.find((each) => id && each.id === id) ?? here.at(-1);
    const piece: unknown = part?.arguments ?? "";
    const text = typeof piece === "string" ? piece : JSON.stringify(piece);
    if (!call || startsAnother({ ...delta, function: { ...part, arguments: text } }, call)) {
      call = { function: { name: "", arguments: "" } };
      calls.push({ index, call });
    }
    Object.assign(call, { ...extras, id: call.id || id });
    // A name may come in pieces, or whole with every piece of the arguments.
    if (part?.name !== call.function.name) call.function.name += part?.name ?? "";
    call.function.arguments += text;
  }

  for await (const chunk of stream) {
    usage = chunk.usage ?? usage;
    const choice = chunk.choices?.find(({ index }) => !index);
    if (!choice) continue;
    const { role, tool_calls, ...fields } = choice.delta ?? {};
    append(message, fields);
    tool_calls?.forEach(addToCall);
    finish = choice.finish_reason || finish;
    if (typeof fields.content === "string" && fields.content) onText?.(fields.content);
  }
  if (finish === undefined) throwDropped(signal);
  message.tool_calls = calls.sort((a, b) => a.index - b.index).map(({ call }) => call);
  return {
    choices: [{ message: message as unknown as OpenAI.ChatCompletionMessage, finish_reason: finish }],
    usage,
  };
}
