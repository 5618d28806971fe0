import { canonicalText } from "../json/json.js";
import type { AssistantMessage } from "./model.js";

/** Gives each call of a conversation an id of its own, although some providers number the calls of every turn from 0. */
export class CallIds {
  /** Each id that is taken, with the number to try next after it. */
  readonly #taken = new Map<string, number>();

  /** `id`, or `id_2`, `id_3` and so on if that is taken. */
  take(id: string): string {
    let distinct = id;
    for (let n = this.#taken.get(id) ?? 2; this.#taken.has(distinct); n++) {
      distinct = `${id}_${n}`;
      this.#taken.set(id, n + 1);
    }
    this.#taken.set(distinct, 2);
    return distinct;
  }
}

/**
 * A turn without exact repeats of a call, and a distinct id for each call, so that a repeated answer cannot approve a
 * later one unseen. A turn with a native form keeps the ids of earlier turns, and with them its signatures.
 */
export function withDistinctIds(
  turn: AssistantMessage,
  ids: CallIds,
): { turn: AssistantMessage; callIds: string[] } {
  const { native, ...plain } = turn;
  const unique = [
    ...new Map(turn.calls.map((call) => [canonicalText([call.id, call.name, call.args]), call])).values(),
  ];
  const calls = unique.map((call) => ({ ...call, id: ids.take(call.id) }));
  const callIds = calls.map(({ id }) => id);
  // After a change, the native form would contradict the results.
  const keepsNative = native && new Set(turn.calls.map(({ id }) => id)).size === turn.calls.length;
  return { turn: keepsNative ? turn : { ...plain, calls }, callIds };
}
