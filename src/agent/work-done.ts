import { listed } from "../json/shorten.js";
import type { AgentEvent } from "./events.js";
import type { Message } from "./model.js";

/** The calls that a sub-agent has made, for a caller that gets no answer from it and must not repeat them. */
export class WorkDone {
  readonly #outcomes: { readonly name: string; outcome: string }[] = [];
  readonly #running = new Map<string, { outcome: string }>();

  constructor(earlier: readonly Message[]) {
    for (const message of earlier)
      for (const { name, ok, pending } of message.role === "tool" ? message.results : [])
        if (!pending) this.#outcomes.push({ name, outcome: ok ? "succeeded" : "failed" });
  }

  note(event: AgentEvent): void {
    if (event.type === "tool-start") {
      const entry = { name: event.name, outcome: "was under way" };
      this.#outcomes.push(entry);
      this.#running.set(event.callId, entry);
    } else if (event.type === "tool-end") {
      const { result } = event;
      const entry = this.#running.get(event.callId);
      const kind = result.ok ? undefined : result.error.kind;
      if (entry && kind !== "aborted")
        entry.outcome = kind === "pending" ? "is waiting" : kind ? "failed" : "succeeded";
    }
  }

  describe(): string {
    const calls = listed(this.#outcomes, ({ name, outcome }) => `${name} ${outcome}`);
    return calls ? `Its calls, none of which was undone: ${calls}.` : "It made no calls.";
  }
}
