// Converts real tools for every provider, and sends real calls back through each.
// Usage: node scripts/check-data-providers.js <folder with mcp-tools.jsonl and bfcl-calls.jsonl>
import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { runAnthropicToolCalls, toAnthropicTools } from "toolcrib/anthropic";
import { toGeminiTools } from "toolcrib/gemini";
import { runOpenAIToolCalls, toOpenAITools, toResponsesTools } from "toolcrib/openai";
import * as rules from "./provider-rules.js";

const folder = process.argv[2];
if (!folder) {
  console.error("Usage: node scripts/check-data-providers.js <data folder>");
  process.exit(2);
}

const onWarning = () => {};
const TARGETS = [
  ["OpenAI Chat", toOpenAITools, rules.checkChatTools, false],
  ["OpenAI Chat, strict", toOpenAITools, rules.checkChatTools, true],
  ["OpenAI Responses", toResponsesTools, rules.checkResponsesTools, false],
  ["OpenAI Responses, strict", toResponsesTools, rules.checkResponsesTools, true],
  ["Anthropic", toAnthropicTools, rules.checkAnthropicTools, false],
  ["Anthropic, strict", toAnthropicTools, rules.checkAnthropicTools, true],
  ["Gemini", toGeminiTools, rules.checkGeminiTools, false],
];

const read = (file) =>
  readFileSync(join(folder, file), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const drafts = [new Ajv({ strict: false }), new Ajv2020({ strict: false })];
const isValid = ({ $schema: _, ...schema }) => drafts.some((ajv) => ajv.validateSchema(schema));

/** A box with one tool, and the arguments of each call that reached it. */
function boxOf({ name, description = "", schema, inputSchema }) {
  const definitions = [{ name, description, parameters: schema ?? inputSchema }];
  const received = [];
  const call = async (_name, args) => {
    received.push(args);
    return { ok: true, name, value: "", text: "", repairs: [] };
  };
  return { box: { definitions: () => definitions, call }, received };
}

/** Runs `check` on each row, reports those that fail, and gives the answers for the others. */
async function passes(label, rows, check) {
  const answers = [];
  for (const row of rows) {
    try {
      answers.push(await check(row));
    } catch (error) {
      console.error(`FAIL ${label}: ${row.name}: ${error.message}`);
      process.exitCode = 1;
    }
  }
  return answers;
}

/** Throws unless `actual` has all the values of `sent`. Defaults may have joined them, but no null. */
function checkValues(actual, sent) {
  if (typeof sent !== "object" || sent === null) return deepStrictEqual(actual, sent);
  for (const key of Object.keys(sent)) checkValues(actual?.[key], sent[key]);
  for (const key of Object.keys(actual))
    rules.demand(key in sent || actual[key] !== null, `${key} arrived as null`);
}

async function callInStrictForm(row) {
  const { box, received } = boxOf(row);
  const { name, parameters, strict } = toOpenAITools(box, { strict: true, onWarning })[0].function;
  const args = strict ? rules.inStrictForm(row.args, parameters) : row.args;
  rules.demand(
    new Ajv2020(rules.LENIENT).validate(parameters, args),
    "the schema that is sent refuses the call",
  );
  const tool_calls = [
    { id: "call_1", type: "function", function: { name, arguments: JSON.stringify(args) } },
  ];
  const reply = { choices: [{ finish_reason: "tool_calls", message: { role: "assistant", tool_calls } }] };
  const [, answer] = await runOpenAIToolCalls(box, reply, { strict: true, repair: false });
  rules.demand(received.length === 1, answer.content);
  checkValues(received[0], row.args);
  return JSON.stringify(args).length > JSON.stringify(row.args).length;
}

async function callThroughAnthropic(row) {
  const { box, received } = boxOf(row);
  const [{ name, input_schema }] = toAnthropicTools(box);
  const [own, wire] = [row.schema, input_schema].map((schema) => Object.keys(schema.properties));
  const input = Object.fromEntries(
    Object.entries(row.args).map(([key, value]) => [wire[own.indexOf(key)] ?? key, value]),
  );
  const reply = { stop_reason: "tool_use", content: [{ type: "tool_use", id: "toolu_1", name, input }] };
  const [, answer] = await runAnthropicToolCalls(box, reply, { repair: false });
  rules.demand(received.length === 1, answer.content[0].content);
  checkValues(received[0], row.args);
}

const calls = read("bfcl-calls.jsonl");
const all = [...read("mcp-tools.jsonl"), ...calls];
const valid = all.filter((row) => isValid(row.schema ?? row.inputSchema));
rules.demand(valid.length > 0 && calls.length > 0, "the data files are empty");
console.log(`${valid.length} of ${all.length} schemas are valid`);

for (const [label, convert, check, strict] of TARGETS) {
  const sent = await passes(label, valid, (row) => {
    const tools = convert(boxOf(row).box, { strict, onWarning });
    rules.demand(tools.length === 1, "the tool is left out");
    check(tools);
    return (tools[0].function ?? tools[0]).strict;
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
