// From what a method returned to its result: hide → serialize → JSON form → text.
import type { Repair } from "../arguments/issue.js";
import type { Call } from "./call.js";
import { markIncomplete } from "./cut-result.js";
import { thrownBy } from "./failures.js";
import {
  builderInputOf,
  isToolResult,
  isUnreported,
  revised,
  succeeded,
  withContent,
  type ToolResult,
  type ToolSuccess,
} from "./tool-result.js";

type Rendering = Pick<Call, "name" | "options" | "isSerialized"> & {
  readonly tool: Pick<Call["tool"], "definition" | "options" | "hide">;
};

/** The result for what a tool returned, which may be a result itself. Throws if the value has no JSON form. */
export function toResult(call: Call, value: unknown, repairs: readonly Repair[]): ToolResult {
  if (!isToolResult(value)) return renderValue(call, value, repairs);
  const result = adoptResult(call, value);
  return revised(result, { name: call.name, ...(result.ok && { repairs: [...repairs, ...result.repairs] }) });
}

/** The result for the part of a stream that was read before the limit. */
export function toPartialResult(call: Call, value: unknown, repairs: readonly Repair[]): ToolResult {
  return markIncomplete(toResult(call, value, repairs), call.options);
}

/** The value as it may leave: without hidden members, and after the policy's `serialize`. */
export function outgoingValue({ tool, options }: Rendering, value: unknown): unknown {
  const visible = tool.hide ? tool.hide(value) : value;
  return options.serialize ? options.serialize(visible) : visible;
}

/** The result for a value. `text` replaces the usual rendering. */
export function renderValue(
  call: Rendering,
  value: unknown,
  repairs: readonly Repair[],
  text?: string,
): ToolSuccess {
  const { options } = call.tool;
  const outgoing = outgoingValue(call, value);
  if (!options.toText) return succeeded(call.name, value, repairs, text, outgoing);
  text ??= options.toText(outgoing);
  if (typeof text !== "string") throw new TypeError("toText must return a string.");
  const result = succeeded(call.name, value, repairs, text, outgoing);
  // A definition keeps its `output` beside `toText` only if the author asked for both.
  return options.keepJson || call.tool.definition.output ? result : revised(result, { json: text });
}

/** Holds a result that a tool, a box or middleware made to the same rules as a value that a tool returned or threw. */
export function adoptResult(call: Rendering, result: ToolResult): ToolResult {
  if (!result.ok)
    return isUnreported(result) ? thrownBy(call.name, result.error.cause, call.options) : result;
  const { value, json, text, repairs, content } = result;
  const { serialize } = call.options;
  const input = builderInputOf(result);
  if (input) {
    if (!serialize && !call.tool.hide) return result;
    const rendered = succeeded(result.name, value, repairs, input.text, outgoingValue(call, value));
    return withContent(rendered, input.content);
  }
  if (!serialize || call.isSerialized) return result;
  // Another dispatcher has hidden what the type hides, so its JSON form is the source and not `value`.
  return withContent(succeeded(result.name, value, repairs, undefined, serialize(json ?? text)), content);
}
