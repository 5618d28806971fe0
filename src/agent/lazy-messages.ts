import { copyJson } from "../json/json.js";
import type { Message } from "./model.js";

const unread = /* @__PURE__ */ new WeakMap<object, () => readonly Message[]>();

/**
 * Gives `target` its own copy of the first `count` messages, which is made on first use. Users' code may change what it is given,
 * and a step that does not read the messages costs no more as the history grows.
 */
export function withMessages<T extends object>(
  target: T,
  messages: readonly Message[],
  count = messages.length,
): T & { messages: Message[] } {
  const first = (): Message[] => messages.slice(0, count);
  let own: Message[] | undefined;
  const set = (value: Message[]): Message[] => (unread.delete(target), (own = value));
  const get = (): Message[] => own ?? set(copyJson(first()));
  unread.set(target, first);
  return Object.defineProperty(target, "messages", {
    get,
    set,
    enumerable: true,
    configurable: true,
  }) as never;
}

/** The messages of a request or a step without a copy, for our own code that does not change them. */
export function readMessages(holder: { readonly messages: readonly Message[] }): readonly Message[] {
  return unread.get(holder)?.() ?? holder.messages;
}
