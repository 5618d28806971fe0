// Checks that the server takes each public schema as `openaiChat` sends it.
import OpenAI from "openai";
import { toOpenAITools } from "toolcrib/openai";
import { readDataSets } from "../data-rows.js";

/** The server renders each tool and compiles its grammar. The template then leaves it out, so the model has little to read. */
export async function checkSchemas(baseURL: string, data: string): Promise<void> {
  const client = new OpenAI({ baseURL, apiKey: "none", maxRetries: 0 });
  const { calls, mcpTools } = readDataSets(data);
  let [sent, accepted] = [0, 0];
  for (const { name, description = "", schema } of [...mcpTools, ...calls]) {
    const box = {
      definitions: () => [{ name, description, parameters: schema }],
      call: () => Promise.reject(new Error()),
    };
    const tools = toOpenAITools(box, { onWarning() {} });
    // A schema that is not valid is never sent.
    if (tools.length === 0) continue;
    const messages = [{ role: "user" as const, content: "Go." }];
    const request = {
      model: "local",
      messages,
      tools,
      max_tokens: 1,
      chat_template_kwargs: { hide_tools: true },
    };
    sent++;
    await client.chat.completions.create(request).then(
      () => accepted++,
      (error: unknown) => console.error(`FAIL ${name}: ${String(error)}`),
    );
  }
  console.log(`The server accepts ${accepted} of ${sent} schemas.`);
  if (accepted < sent) process.exitCode = 1;
}
