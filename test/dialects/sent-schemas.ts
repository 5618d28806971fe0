import { Ajv2020 } from "ajv/dist/2020.js";
import { toAnthropicTools } from "toolcrib/anthropic";
import { toGeminiTools } from "toolcrib/gemini";
import { runOpenAIToolCalls, toOpenAITools } from "toolcrib/openai";
import * as rules from "../../scripts/provider-rules.js";
import { recorder } from "../providers/fakes/apis.js";

const TARGETS = {
  openai: [toOpenAITools, rules.checkChatTools, false],
  "openai-strict": [toOpenAITools, rules.checkChatTools, true],
  anthropic: [toAnthropicTools, rules.checkAnthropicTools, false],
  "anthropic-strict": [toAnthropicTools, rules.checkAnthropicTools, true],
  gemini: [toGeminiTools, rules.checkGeminiTools, false],
};

export const TARGET_NAMES = Object.keys(TARGETS);

/** What a target is sent for a schema. It throws if the provider would refuse that. */
export function sent(target, parameters) {
  const [convert, check, strict] = TARGETS[target];
  const warnings = [];
  const tools = convert(recorder("t", parameters).tool, { strict, onWarning: (each) => warnings.push(each) });
  check(tools);
  const entry = tools[0]?.function ?? tools[0]?.functionDeclarations?.[0] ?? tools[0];
  const schema = entry?.parameters ?? entry?.input_schema ?? entry?.parametersJsonSchema;
  return { schema, strict: entry?.strict ?? false, warnings };
}

export const accepts = (schema, value) => new Ajv2020(rules.LENIENT).validate(schema, value);

/** Sends argument text to a tool as OpenAI would in strict mode, with repair off. */
export async function callStrictly(parameters, text) {
  const { tool, received } = recorder("t", parameters);
  const tool_calls = [{ id: "c", type: "function", function: { name: "t", arguments: text } }];
  const reply = { choices: [{ finish_reason: "tool_calls", message: { role: "assistant", tool_calls } }] };
  const [, answer] = await runOpenAIToolCalls(tool, reply, { strict: true, repair: false });
  return { received, answer: answer.content };
}
