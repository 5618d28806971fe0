import { cached } from "../json/cached.js";

/** One real listener serves all the calls that share a signal, since Node warns of a leak from the eleventh on. */
const waiting = /* @__PURE__ */ new WeakMap<AbortSignal, Set<() => void>>();

function notify(this: AbortSignal): void {
  for (const listener of [...(waiting.get(this) ?? [])]) listener();
}

/** Calls `listener` when the signal fires. Returns the function that stops waiting. */
export function onAbort(signal: AbortSignal, listener: () => void): () => void {
  const listeners = cached(waiting, signal, () => new Set());
  if (listeners.size === 0) signal.addEventListener("abort", notify);
  listeners.add(listener);
  return () => {
    if (listeners.delete(listener) && listeners.size === 0) signal.removeEventListener("abort", notify);
  };
}
