// Converts real tools for every provider, and sends real calls back through each.
// Usage: npx tsx scripts/check-data-providers.ts <data folder>
import { deepStrictEqual, ok } from "node:assert";
import type { Message } from "@anthropic-ai/sdk/resources/messages";
import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import type { ChatCompletion } from "openai/resources";
import type { JsonSchema, ToolBox } from "toolcrib";
import { runAnthropicToolCalls, toAnthropicTools } from "toolcrib/anthropic";
import { toGeminiTools } from "toolcrib/gemini";
import { runOpenAIToolCalls, toOpenAITools, toResponsesTools } from "toolcrib/openai";
import { readDataSets, type CallRow, type ToolRow } from "./data-rows.js";
import * as rules from "./provider-rules.js";

const onWarning = (): void => {};

/** Converts a toolbox, and checks the result against the provider's rules. Returns each tool's `strict` flag. */
type Target = (box: ToolBox, options: { strict: boolean; onWarning(): void }) => unknown[];

function target<Tool>(
  convert: (...args: Parameters<Target>) => Tool[],
  check: (tools: NoInfer<Tool>[]) => void,
  isStrict: (tool: Tool) => unknown,
): Target {
  return (box, options) => {
    const tools = convert(box, options);
    check(tools);
    return tools.map(isStrict);
  };
}

const chat = target(toOpenAITools, rules.checkChatTools, (tool) => tool.function.strict);
const responses = target(toResponsesTools, rules.checkResponsesTools, (tool) => tool.strict);
const anthropic = target(toAnthropicTools, rules.checkAnthropicTools, (tool) => tool.strict);
const TARGETS: [label: string, Target, strict: boolean][] = [
  ["OpenAI Chat", chat, false],
  ["OpenAI Chat, strict", chat, true],
  ["OpenAI Responses", responses, false],
  ["OpenAI Responses, strict", responses, true],
  ["Anthropic", anthropic, false],
  ["Anthropic, strict", anthropic, true],
  ["Gemini", target(toGeminiTools, rules.checkGeminiTools, () => false), false],
];

const drafts = [new Ajv({ strict: false }), new Ajv2020({ strict: false })];
const isValid = ({ $schema: _, ...schema }: JsonSchema): boolean =>
  drafts.some((ajv) => ajv.validateSchema(schema));

/** A toolbox with one tool, and the arguments of each call that reached it. */
function boxOf({ name, description = "", schema }: ToolRow): { box: ToolBox; received: unknown[] } {
  const definitions = [{ name, description, parameters: schema }];
  const received: unknown[] = [];
  const call: ToolBox["call"] = async (_name, args) => {
    received.push(args);
    return { ok: true, name, value: "", text: "", repairs: [] };
  };
  return { box: { definitions: () => definitions, call }, received };
}

/** Runs `check` on each row, reports those that fail, and gives the answers for the others. */
async function passes<Row extends ToolRow, Answer>(
  label: string,
  rows: Row[],
  check: (row: Row) => Answer | Promise<Answer>,
): Promise<Answer[]> {
  const answers: Answer[] = [];
  for (const row of rows) {
    try {
      answers.push(await check(row));
    } catch (error) {
      console.error(`FAIL ${label}: ${row.name}: ${String(error)}`);
      process.exitCode = 1;
    }
  }
  return answers;
}

/** Throws unless `actual` has all the values of `sent`. Defaults may have joined them, but no null. */
function checkValues(actual: unknown, sent: unknown): void {
  if (typeof sent !== "object" || sent === null) return deepStrictEqual(actual, sent);
  ok(typeof actual === "object" && actual !== null, "an object is missing");
  for (const [key, value] of Object.entries(sent)) checkValues(Reflect.get(actual, key), value);
  for (const [key, value] of Object.entries(actual))
    ok(key in sent || value !== null, `${key} arrived as null`);
}

/** Sends a call as OpenAI's strict mode would. Returns whether that added nulls. */
async function callInStrictForm(row: CallRow): Promise<boolean> {
  const { box, received } = boxOf(row);
  const [tool] = toOpenAITools(box, { strict: true, onWarning });
  ok(tool, "the tool is left out");
  const { name, parameters = {}, strict } = tool.function;
  const args = strict ? rules.inStrictForm(row.args, parameters) : row.args;
  ok(new Ajv2020(rules.LENIENT).validate(parameters, args), "the schema that is sent refuses the call");
  const tool_calls = [
    { id: "call_1", type: "function", function: { name, arguments: JSON.stringify(args) } },
  ];
  const reply = { choices: [{ finish_reason: "tool_calls", message: { role: "assistant", tool_calls } }] };
  // The reply has only the fields that are read.
  const [, answer] = await runOpenAIToolCalls(box, reply as ChatCompletion, { strict: true, repair: false });
  ok(received.length === 1, JSON.stringify(answer));
  checkValues(received[0], row.args);
  return JSON.stringify(args).length > JSON.stringify(row.args).length;
}

/** Sends a call with the property names that Anthropic was given. */
async function callThroughAnthropic(row: CallRow): Promise<void> {
  const { box, received } = boxOf(row);
  const [tool] = toAnthropicTools(box);
  ok(tool, "the tool is left out");
  const ownNames = Object.keys(row.schema.properties ?? {});
  const sentNames = Object.keys(tool.input_schema.properties ?? {});
  const input = Object.fromEntries(
    Object.entries(row.args).map(([key, value]) => [sentNames[ownNames.indexOf(key)] ?? key, value]),
  );
  const reply = {
    stop_reason: "tool_use",
    content: [{ type: "tool_use", id: "toolu_1", name: tool.name, input }],
  };
  const [, answer] = await runAnthropicToolCalls(box, reply as Message, { repair: false });
  ok(received.length === 1, JSON.stringify(answer));
  checkValues(received[0], row.args);
}

const { calls, mcpTools } = readDataSets();
const all = [...mcpTools, ...calls];
const valid = all.filter((row) => isValid(row.schema));
ok(valid.length > 0 && calls.length > 0, "the data files are empty");
console.log(`${valid.length} of ${all.length} schemas are valid`);

for (const [label, convert, strict] of TARGETS) {
  const sent = await passes(label, valid, (row) => {
    const flags = convert(boxOf(row).box, { strict, onWarning });
    ok(flags.length === 1, "the tool is left out");
    return flags[0];
  });
  const asStrict = strict ? `, ${sent.filter(Boolean).length} of them strict` : "";
  console.log(`${label}: ${sent.length} of ${valid.length} meet its rules${asStrict}`);
}

const padded = await passes("strict call", calls, callInStrictForm);
const withNulls = padded.filter(Boolean).length;
console.log(
  `OpenAI strict: ${padded.length} of ${calls.length} calls reach their tool, ${withNulls} with nulls removed`,
);
const renamed = await passes("Anthropic call", calls, callThroughAnthropic);
console.log(`Anthropic: ${renamed.length} of ${calls.length} calls reach their tool`);
