// A loop of your own on the OpenAI SDK. toolcrib supplies the tool list and answers the calls.
// It runs offline: to use the real API, replace the client with `new OpenAI()` and name a model.
import OpenAI from "openai";
import { runResponsesToolCalls, toResponsesTools } from "toolcrib/openai";
import { Pantry } from "./pantry.js";
import { scriptedFetch } from "./scripted-fetch.js";

const client = new OpenAI({ apiKey: "offline", fetch: scriptedFetch });
const pantry = new Pantry(new Map([["flour", 900]]));

const tools = toResponsesTools(pantry, { strict: true });
const input: OpenAI.Responses.ResponseInputItem[] = [{ role: "user", content: "Can I bake a sweet loaf?" }];

let answer = "";
for (let step = 0; step < 10; step++) {
  const reply = await client.responses.create({ model: "MODEL", input, tools });
  input.push(...(await runResponsesToolCalls(pantry, reply, { strict: true, timeoutMs: 5000 })));
  answer = reply.output_text;
  if (!reply.output.some((item) => item.type === "function_call")) break;
}

for (const item of input) {
  if (item.type === "function_call") console.log(`call: ${item.name} ${item.arguments}`);
  if (item.type === "function_call_output") console.log(`tool: ${item.output}`);
}
console.log(`assistant: ${answer}`);
