import { messages } from "./anthropic.js";
import { chat } from "./chat.js";
import { generateContent } from "./gemini.js";
import { responses } from "./responses.js";

export { startFake } from "./server.js";
export { chat, generateContent, messages, responses };
export const APIS = [chat, responses, messages, generateContent];

/** A closed object schema. */
export const object = (properties, required = Object.keys(properties)) => ({
  type: "object",
  properties,
  required,
  additionalProperties: false,
});

/** A tool that keeps the arguments of each call in `received`. */
export function recorder(name, parameters = object({ city: { type: "string" } }), answer = (args) => args) {
  const received = [];
  const execute = (args) => (received.push(args), answer(args));
  return { tool: { name, description: "A tool.", parameters, execute }, received };
}
