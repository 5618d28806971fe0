import { Agent, defineTool, type SavedHistory } from "toolcrib";
import { scriptedModel } from "toolcrib/testing";
import type { Store } from "./store.js";

/** The agent of one conversation. With a real model, only `model` changes. */
export function supportAgent(refunds: Store<number>, history?: SavedHistory): Agent {
  const refund = defineTool<{ amount: number }, string>({
    name: "refund",
    description: "Refund an amount in euros.",
    parameters: { type: "object", properties: { amount: { type: "number" } }, required: ["amount"] },
    needsApproval: ({ amount }) => amount > 100,
    execute({ amount }, { callId }) {
      // The id is unique, so a payment service can take it as its idempotency key.
      refunds.set(callId, amount);
      return `Refunded ${amount} euros.`;
    },
  });
  const model = scriptedModel([
    ({ messages }) => {
      const last = messages.at(-1);
      return last?.role === "tool"
        ? { text: last.results[0]?.text }
        : { calls: [{ name: "refund", args: { amount: 250 } }] };
    },
  ]);
  return new Agent({ model, tools: [refund], history, approve: () => "later" });
}
