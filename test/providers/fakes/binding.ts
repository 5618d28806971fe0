import { createHash } from "node:crypto";
import { demand } from "../../../scripts/provider-rules.js";
import { messages } from "./anthropic.js";

const signatureAt = ({ system, tools, messages }, length) =>
  createHash("sha256")
    .update(JSON.stringify([system, tools, messages.slice(0, length)]))
    .digest("base64");

/** Anthropic as its current models behave: thinking is valid only after the very prefix that it first followed. */
export function bindingMessages() {
  const sign = (value, body) =>
    JSON.parse(JSON.stringify(value), (key, member) =>
      key === "signature" && member ? signatureAt(body, body.messages.length) : member,
    );
  return {
    ...messages,
    check(body) {
      body.messages.forEach(({ content }, index) => {
        for (const { type, signature } of Array.isArray(content) ? content : []) {
          const isValid = type !== "thinking" || signature === signatureAt(body, index);
          demand(isValid, "Invalid signature in thinking block: it is bound to a different conversation");
        }
      });
    },
    reply: (turn, body) => sign(messages.reply(turn), body),
    events: (turn, body) => sign(messages.events(turn), body),
  };
}
