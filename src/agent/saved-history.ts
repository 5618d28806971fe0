import { copyJson, isObject } from "../json/json.js";
import { AgentError } from "./agent-error.js";
import { messageFault } from "./message-fault.js";
import type { Message } from "./model.js";

const VERSION = 1;

/** A conversation as plain JSON. Later releases go on reading every earlier `version`. */
export interface SavedHistory {
  readonly version: number;
  readonly messages: readonly Message[];
}

/** A saved history, its JSON text, or just messages. */
export type HistorySource = SavedHistory | string | readonly Message[];

/** A copy of `messages`, marked with the format's version. */
export function toSavedHistory(messages: readonly Message[]): SavedHistory {
  return { version: VERSION, messages: copyJson(messages) };
}

/** A copy of the messages in `source`. Throws unless they are a conversation that can be sent to a model. */
export function readHistory(source: HistorySource): Message[] {
  const parsed = parse(source);
  const saved = Array.isArray(parsed) ? { version: VERSION, messages: parsed } : parsed;
  if (!isObject(saved) || typeof saved.version !== "number") throw damaged("it has no format version");
  if (saved.version > VERSION) {
    throw new AgentError(
      "invalid-history",
      `This history has format version ${saved.version}, and this toolcrib reads up to ${VERSION}. Upgrade toolcrib to load it.`,
    );
  }
  if (saved.version !== VERSION) throw damaged(`there is no format version ${saved.version}`);
  if (!Array.isArray(saved.messages)) throw damaged("messages must be an array");

  const fault = conversationFault(saved.messages);
  if (fault) throw damaged(fault);
  return saved.messages as Message[];
}

/** Says why `entries` cannot be sent to a model, or nothing if they can. */
export function conversationFault(entries: readonly unknown[]): string | undefined {
  // The order is looked at only once every entry has proved to be a message.
  const messages = entries as readonly Message[];
  for (const faultOf of [messageFault, orderFault, subAgentFault]) {
    for (const [index, message] of messages.entries()) {
      const fault = faultOf(message, `messages[${index}]`, messages[index - 1], messages[index + 1]);
      if (fault) return fault;
    }
  }
  return undefined;
}

function parse(source: unknown): unknown {
  try {
    return JSON.parse(typeof source === "string" ? source.replace(/^\uFEFF/, "") : JSON.stringify(source));
  } catch (cause) {
    throw damaged("it is not JSON", { cause });
  }
}

function orderFault(message: Message, path: string, before?: Message, after?: Message): string | undefined {
  if (message.role === "user") return undefined;
  if (message.role === "tool") {
    const asked = before?.role === "assistant" ? before.calls.length : 0;
    return asked === 0 || message.results.length > asked
      ? `${path} holds a result without a call`
      : undefined;
  }
  const { text, calls, native } = message;
  if (!text.trim() && calls.length === 0 && !native) return `${path} is empty`;
  if (new Set(calls.map((call) => call.id)).size < calls.length) return `${path} has two calls with one id`;
  const results = after?.role === "tool" ? after.results : [];
  const open = calls.find((call, index) => results[index]?.callId !== call.id);
  return open && `call ${JSON.stringify(open.id)} of ${path} has no result in its place in the next message`;
}

function subAgentFault(message: Message, path: string): string | undefined {
  for (const { pending } of message.role === "tool" ? message.results : []) {
    const fault = pending?.subAgent && conversationFault(pending.subAgent.messages);
    if (fault) return `in the sub-agent of ${path}, ${fault}`;
  }
  return undefined;
}

function damaged(fault: string, options?: { cause: unknown }): AgentError {
  const message = `This history cannot be loaded: ${fault}. Pass what agent.saveHistory() returned, or its JSON text.`;
  return new AgentError("invalid-history", message, options);
}
