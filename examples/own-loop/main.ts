// A loop of your own on the OpenAI SDK. toolcrib supplies the tool list and answers the calls.
// It runs offline: to use the real API, replace the client with `new OpenAI()` and name a model.
import OpenAI from "openai";
import { runOpenAIToolCalls, toOpenAITools } from "toolcrib/openai";
import { Pantry } from "./pantry.js";
import { scriptedFetch } from "./scripted-fetch.js";

const client = new OpenAI({ apiKey: "offline", fetch: scriptedFetch });
const pantry = new Pantry(new Map([["flour", 900]]));

const tools = toOpenAITools(pantry, { strict: true });
const messages: OpenAI.ChatCompletionMessageParam[] = [{ role: "user", content: "Can I bake a sweet loaf?" }];

for (let step = 0; step < 10; step++) {
  const reply = await client.chat.completions.create({ model: "MODEL", messages, tools });
  messages.push(...(await runOpenAIToolCalls(pantry, reply, { strict: true, timeoutMs: 5000 })));
  if (!reply.choices[0]?.message.tool_calls?.length) break;
}

for (const message of messages) {
  if (message.content) console.log(`${message.role}: ${message.content}`);
  for (const call of message.role === "assistant" ? (message.tool_calls ?? []) : []) {
    if (call.type === "function") console.log(`call: ${call.function.name} ${call.function.arguments}`);
  }
}
