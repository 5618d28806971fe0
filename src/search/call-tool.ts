import { lazyParser } from "../arguments/lazy-parser.js";
import { readInput } from "../arguments/parse/read-input.js";
import type { ParseSettings } from "../arguments/parsed-arguments.js";
import { Refusal } from "../arguments/refusal.js";
import { parseSettingsOf } from "../call/call-options.js";
import type { CallRequest, DelegatingTool } from "../call/call.js";
import { invalidArguments } from "../call/failures.js";
import { innerCallOptions } from "../call/inner-call.js";
import { instrumented } from "../call/instrument.js";
import { mergeLevels } from "../call/merge-policy.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import { withChanges, type ToolResult } from "../call/tool-result.js";
import { canonicalText, isObject } from "../json/json.js";
import type { ToolBox } from "../toolbox/tool-box.js";

const name = { type: "string", description: "The tool's exact name." };
const args = { type: "object", description: "Its arguments.", additionalProperties: true };
const parameters = {
  type: "object",
  properties: { name, args },
  required: ["name"],
  additionalProperties: false,
};

const definition: ToolDefinition = {
  name: "call_tool",
  description: "Calls a tool that search_tools has found. Those tools cannot be called directly.",
  parameters,
};

/** It takes any `args`, so that the called tool repairs or refuses them as it would in a direct call. */
const parser = lazyParser({ parameters: { ...parameters, properties: { name, args: {} } } });

/** The `call_tool` tool. Policy sees only the call that it passes on to `source`. */
export function callTool(source: ToolBox): DelegatingTool {
  return { definition, options: {}, delegate: (request) => passOn(source, request) };
}

async function passOn(source: ToolBox, request: CallRequest): Promise<ToolResult> {
  const { input, resolved } = request;
  const options = mergeLevels(request, definition);
  const settings = parseSettingsOf(options);
  const parsed = await (await parser()).parse(withExactArgs(input, settings), settings);
  if (!parsed.ok) {
    const call = { name: resolved.definition.name, input, resolved, options };
    return instrumented(call, () => Promise.resolve(invalidArguments(call.name, parsed, options)));
  }
  const inner = parsed.json as { name: string; args?: unknown };
  // A `null` is how strict mode leaves `args` out.
  const result = await source.call(inner.name, inner.args ?? undefined, innerCallOptions(request));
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
