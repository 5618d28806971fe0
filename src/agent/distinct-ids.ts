import { canonicalText } from "../json/json.js";
import type { AssistantMessage, ModelCall } from "./model.js";

/**
 * Drops an exact repeat of a call, and renames other calls whose id is taken, so that each result belongs to one call.
 * A turn with a native form may reuse the id of an earlier turn, since its provider evidently allows that and its
 * signatures are worth keeping. A call that may pause never does: a repeated answer would approve it unseen.
 */
export function withDistinctIds(
  turn: AssistantMessage,
  earlierIds: ReadonlySet<string>,
  mayPause: (call: ModelCall) => boolean,
): AssistantMessage {
  const { native, ...plain } = turn;
  const seen = new Set<string>();
  const taken = new Set<string>();
  const calls = turn.calls.flatMap((call) => {
    const whole = canonicalText([call.id, call.name, call.args]);
    if (seen.has(whole)) return [];
    seen.add(whole);
    let id = call.id;
    for (let n = 2; taken.has(id) || (earlierIds.has(id) && (!native || mayPause(call))); n++)
      id = `${call.id}_${n}`;
    taken.add(id);
    return id === call.id ? call : { ...call, id };
  });
  // After a change, the native form would contradict the results.
  return turn.calls.every((call, index) => call === calls[index]) ? turn : { ...plain, calls };
}
