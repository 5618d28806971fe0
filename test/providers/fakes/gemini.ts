import { GoogleGenAI } from "@google/genai";
import { gemini, runGeminiToolCalls, toGeminiTools } from "toolcrib/gemini";
import { checkGeminiTools, demand } from "../../../scripts/provider-rules.js";
import { halves } from "./server.js";

const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 3, thoughtsTokenCount: 2 };
const signatureOf = ({ name }) => btoa(`signed ${name}`);
const labelOf = ({ id, name }) => `${id}:${name}`;

function check({ tools = [], toolConfig, contents }) {
  demand(
    tools.every((tool) => tool.functionDeclarations?.length !== 0),
    "no declarations",
  );
  demand(tools.length > 0 || !toolConfig, "toolConfig without tools");
  checkGeminiTools(tools);
  let open = [];
  contents.forEach(({ role, parts }, index) => {
    demand(parts.length > 0, "a content has no parts");
    demand(
      parts.every((part) => part.text !== "" || part.thoughtSignature),
      "a part is empty",
    );
    const answers = parts.flatMap((part) => part.functionResponse ?? []);
    demand(answers.map(labelOf).join() === open.join(), "calls and responses do not pair up");
    demand(
      answers.every(({ response }) => typeof response === "object"),
      "a response must be an object",
    );
    const calls = parts.filter((part) => part.functionCall);
    open = calls.map((part) => labelOf(part.functionCall));
    if (calls.length === 0) return;
    demand(role === "model" && contents[index - 1]?.role === "user", "a call must follow a user turn");
    const signatures = [signatureOf(calls[0].functionCall), "skip_thought_signature_validator"];
    demand(signatures.includes(calls[0].thoughtSignature), "a call lacks its thought signature");
  });
  demand(open.length === 0, "a call has no response");
}

const thought = { text: "Let me think.", thought: true };
const callParts = ({ calls }) =>
  calls.map((call, index) => ({
    functionCall: { name: call.name, args: JSON.parse(call.text) },
    ...(index === 0 && { thoughtSignature: signatureOf(call) }),
  }));
const piece = (parts, finishReason?) => ({
  candidates: [{ content: { role: "model", parts }, finishReason }],
});
const last = (parts, { stop }) => ({
  ...piece(parts, { "cut-off": "MAX_TOKENS", refused: "SAFETY" }[stop] ?? "STOP"),
  usageMetadata,
});

/** The SDK's dispatcher needs a global of Node's that jest's sandbox lacks. */
export const geminiFetch = (url, { dispatcher, ...init }) => fetch(url, init);

export const generateContent = {
  name: "Gemini",
  check,
  client: (baseUrl) =>
    new GoogleGenAI({
      apiKey: "test",
      vertexai: false,
      httpOptions: {
        baseUrl,
        retryOptions: { attempts: 2, initialDelay: 0.001, maxDelay: 0.001 },
        fetch: geminiFetch,
      },
    }),
  model: gemini,
  toTools: toGeminiTools,
  runCalls: runGeminiToolCalls,
  userEntry: (text) => ({ role: "user", parts: [{ text }] }),
  send: (client, contents, tools) =>
    client.models.generateContent({ model: "m", contents, config: { tools } }),
  turnsIn: (body) => body.contents.length,
  toolNames: (body) => body.tools[0].functionDeclarations.map(({ name }) => name),
  results: (body) =>
    body.contents
      .flatMap(({ parts }) => parts.flatMap((part) => part.functionResponse ?? []))
      .map(({ response }) => response.output ?? response.error),
  reply: (turn) => last([...(turn.text ? [thought, { text: turn.text }] : []), ...callParts(turn)], turn),
  closingEvents: 1,
  events: (turn) => [
    piece([thought]),
    ...halves(turn.text).map((text) => piece([{ text }])),
    ...callParts(turn).map((part) => piece([part])),
    last([{ text: "" }], turn),
  ],
};
