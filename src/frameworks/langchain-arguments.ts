import { parsePartialJson } from "@langchain/core/output_parsers";
import { equalJson, isObject } from "../json/json.js";
import { strictJson } from "../json/strict-json.js";
import { INCOMPLETE } from "./bridge.js";
import { carriesText, unwrapText } from "./unparsed-text.js";

/** The keys under which LangChain's integrations say why the model stopped. */
const STOP_KEYS = ["finish_reason", "finishReason", "stop_reason", "stopReason", "done_reason", "status"];
const OUT_OF_TOKENS = /^(length|max_tokens|model_context_window_exceeded|incomplete)$/i;

type Fields = Record<string, unknown>;

function fieldOf(value: unknown, key: string): unknown {
  return isObject(value) ? value[key] : undefined;
}

function listOf(value: unknown, key: string): Fields[] {
  const list = fieldOf(value, key);
  return Array.isArray(list) ? list.filter(isObject) : [];
}

/** What the model wrote for a call, if the message kept it: as streamed chunks, or in OpenAI's or Anthropic's form. */
export function textOf(message: unknown, id: string): string | undefined {
  const isOurs = (part: Fields): boolean => part.id === id;
  const chunks = listOf(message, "tool_call_chunks").filter(isOurs);
  if (chunks.length > 0) return chunks.map((chunk) => chunk.args ?? "").join("");
  const call = listOf(fieldOf(message, "additional_kwargs"), "tool_calls").find(isOurs);
  const block = listOf(message, "content").find((part) => isOurs(part) && part.type === "tool_use");
  const text = fieldOf(call?.function, "arguments") ?? block?.input;
  return typeof text === "string" ? text : undefined;
}

function ranOutOfTokens(message: Fields): boolean {
  return [message.response_metadata, message.additional_kwargs].some((fields) =>
    STOP_KEYS.some((key) => OUT_OF_TOKENS.test(String(fieldOf(fields, key)))),
  );
}

/** The model's message that holds a call. */
function turnOf(id: string | undefined, state: unknown): Fields | undefined {
  const messages = Array.isArray(state) ? state.filter(isObject) : listOf(state, "messages");
  return messages.findLast((message) => listOf(message, "tool_calls").some((call) => call.id === id));
}

/** How many calls the model made in the turn of this one, or 0 if the state does not show it. */
export function callsInTurnOf(id: string | undefined, state: unknown): number {
  return listOf(turnOf(id, state), "tool_calls").length;
}

/**
 * What to give the dispatcher for a call, or `INCOMPLETE`. LangChain closes
 * streamed text that was cut off, so that `{"amount": 12` arrives as a whole object. Only the model's message,
 * in the agent's `state`, shows the difference.
 */
export function argumentsAsSent(args: unknown, id: string | undefined, state: unknown): unknown {
  const message = turnOf(id, state);
  if (id === undefined || !message) return args;
  const text = (carriesText(args) ? unwrapText(args) : textOf(message, id))?.trim();
  if (!text) {
    const last = listOf(message, "tool_calls").at(-1)?.id === id;
    return last && ranOutOfTokens(message) ? INCOMPLETE : args;
  }
  if (carriesText(args)) return args;
  if (equalJson(parsePartialJson(text), args)) return text;
  // Middleware has edited the arguments. The text is outdated, but shows whether it edited a mere guess.
  return strictJson(text) === undefined ? INCOMPLETE : args;
}
