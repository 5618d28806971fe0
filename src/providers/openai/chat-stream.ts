import type OpenAI from "openai";
import type { ModelRequest } from "../../agent/model.js";
import { cached } from "../../json/cached.js";
import type { ToolPlan } from "../../dialects/plan-tools.js";
import { throwDropped } from "../dropped-stream.js";
import { stopFor } from "../finish-reasons.js";
import { ChatCallJoiner } from "./chat-call-joiner.js";
import { appendFields, reasoningOf, textOf } from "./chat-content.js";
import type { ChatChoice, ChatReply } from "./chat-reply.js";

type Ending = Omit<ChatChoice, "message">;

interface PartialChoice {
  readonly message: Record<string, unknown>;
  readonly calls: ChatCallJoiner;
  ending?: Ending;
  /** The whole message, which some servers send in place of deltas or after them. */
  whole?: ChatChoice["message"];
}

/** Some servers send several finish reasons. A later one must not hide that the turn was cut off, or had calls. */
function replaces(next: Ending, earlier: Ending | undefined): boolean {
  return !earlier || (stopFor(earlier.finish_reason) === "complete" && next.finish_reason !== "stop");
}

/**
 * Joins the chunks of a stream. The SDK's own helper throws on the missing ids and roles of local servers. Unless
 * `isOneTurn`, the choices are alternatives, and only the first is kept.
 */
export async function joinChatStream(
  stream: AsyncIterable<OpenAI.ChatCompletionChunk>,
  { onText, onReasoning, signal }: ModelRequest,
  { plan, isOneTurn }: { plan: ToolPlan; isOneTurn: boolean },
): Promise<ChatReply> {
  const choices = new Map<number, PartialChoice>();
  let head: Omit<ChatReply, "choices"> = {};

  for await (const chunk of stream) {
    head = { id: head.id || chunk.id, model: head.model || chunk.model, usage: chunk.usage ?? head.usage };
    for (const { index, delta, ...ending } of chunk.choices ?? []) {
      if (index && !isOneTurn) continue;
      const choice = cached(choices, index ?? 0, (): PartialChoice => ({
        message: { role: "assistant", content: null },
        calls: new ChatCallJoiner(plan.tools),
      }));
      const { role, tool_calls, function_call, ...fields } = delta ?? {};
      appendFields(choice.message, fields);
      const deltas = tool_calls?.length ? tool_calls : function_call ? [{ function: function_call }] : [];
      for (const call of deltas) choice.calls.add(call);
      if (ending.finish_reason && replaces(ending, choice.ending)) choice.ending = ending;
      choice.whole = (ending as Partial<ChatChoice>).message ?? choice.whole;
      const [reasoning, text] = [reasoningOf(fields), textOf(fields.content)];
      if (reasoning) onReasoning?.(reasoning);
      if (text) onText?.(text);
    }
  }
  if (![...choices.values()].some(({ ending }) => ending)) throwDropped(signal);
  return { ...head, choices: [...choices.values()].map(toChoice) };
}

function toChoice({ message, calls, ending, whole }: PartialChoice): ChatChoice {
  const streamed = calls.calls();
  return {
    finish_reason: null,
    ...ending,
    message: {
      ...message,
      ...(!message.content && whole?.content && { content: whole.content }),
      tool_calls: streamed.length > 0 ? streamed : (whole?.tool_calls ?? []),
    },
  };
}
