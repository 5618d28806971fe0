import { lazyParser } from "../arguments/lazy-parser.js";
import { readInput } from "../arguments/parse/read-input.js";
import type { ParsedArguments, ParseSettings } from "../arguments/parsed-arguments.js";
import { Refusal } from "../arguments/refusal.js";
import { parseSettingsOf } from "../call/call-settings.js";
import { invalidArguments } from "../call/failures.js";
import { withChanges, type ToolResult } from "../call/tool-result.js";
import { canonicalText, isObject } from "../json/json.js";
import type { AddedTool, ForwardContext } from "../toolbox/added-tool.js";

const name = { type: "string", description: "The tool's exact name." };
const args = { type: "object", description: "Its arguments.", additionalProperties: true };
const parameters = {
  type: "object",
  properties: { name, args },
  required: ["name"],
  additionalProperties: false,
};

/** It takes any `args`, so that the called tool repairs or refuses them as it would in a direct call. */
const parser = lazyParser({ parameters: { ...parameters, properties: { name, args: {} } } });

/** The `call_tool` tool. Policy sees only the call that it passes on. */
export const callTool: AddedTool = {
  name: "call_tool",
  description: "Calls a tool that search_tools has found. Those tools cannot be called directly.",
  parameters,
  mentions: ["search_tools"],
  forward,
  async innerCallOf(input, settings) {
    const parsed = await parse(input, settings);
    return parsed.ok ? (parsed.json as InnerCall) : undefined;
  },
};

interface InnerCall {
  readonly name: string;
  readonly args?: unknown;
}

async function parse(input: unknown, settings: ParseSettings): Promise<ParsedArguments> {
  return (await parser()).parse(withExactArgs(input, settings), settings);
}

async function forward(input: unknown, context: ForwardContext): Promise<ToolResult> {
  const parsed = await parse(input, parseSettingsOf(context.settings));
  if (!parsed.ok) return invalidArguments(context.name, parsed, {});
  const inner = parsed.json as InnerCall;
  // A `null` is how strict mode leaves `args` out.
  const result = await context.tools.call(inner.name, inner.args ?? undefined);
  if (!result.ok || parsed.repairs.length === 0) return result;
  return withChanges(result, { repairs: [...parsed.repairs, ...result.repairs] });
}

/** Only the called tool's schema says what an integer too long for a `number` means, so it is passed on as text. */
function withExactArgs(input: unknown, settings: ParseSettings): unknown {
  if (typeof input !== "string" || !/\d{16}/.test(input)) return input;
  const read = readInput(input, settings, true);
  if (read instanceof Refusal || !read.hasLongInteger || read.mayBeRounded) return input;
  const { value } = read;
  return isObject(value) && isObject(value.args) ? { ...value, args: canonicalText(value.args) } : input;
}
