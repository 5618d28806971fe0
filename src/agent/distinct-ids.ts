import type { AssistantMessage, Message } from "./model.js";

/**
 * Renames calls whose id is taken, so that each result belongs to one call. A turn with a native form may reuse
 * the id of an earlier turn, since its provider evidently allows that and its signatures are worth keeping.
 */
export function withDistinctIds(turn: AssistantMessage, earlier: readonly Message[]): AssistantMessage {
  const { native, ...plain } = turn;
  const taken = new Set(native ? [] : earlier.flatMap(idsOf));
  const calls = turn.calls.map((call) => {
    let id = call.id;
    for (let n = 2; taken.has(id); n++) id = `${call.id}_${n}`;
    taken.add(id);
    return id === call.id ? call : { ...call, id };
  });
  // After a renaming, the native form would contradict the results.
  return calls.every((call, index) => call === turn.calls[index]) ? turn : { ...plain, calls };
}

function idsOf(message: Message): string[] {
  return message.role === "assistant" ? message.calls.map((call) => call.id) : [];
}
