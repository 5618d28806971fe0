// From what a method returned to its result: hide → serialize → JSON form → text.
import type { Repair } from "../arguments/issue.js";
import { forwardDepthOf } from "./call-options.js";
import type { Call } from "./call.js";
import { isContent } from "./content.js";
import { markIncomplete } from "./cut-result.js";
import { failureFromError } from "./failures.js";
import {
  builderInputOf,
  isToolResult,
  isUnreported,
  withChanges,
  succeeded,
  textOf,
  withContent,
  withVisibleValue,
  type ToolResult,
  type ToolSuccess,
} from "./tool-result.js";

/** As much of a `Call` as making a result needs. */
export type Rendering = Pick<Call, "name" | "options" | "isSerialized"> & {
  readonly tool: Pick<Call["tool"], "definition" | "options" | "hide">;
};

/** The result for what a tool returned, which may be a result itself. Throws if the value has no JSON form. */
export function toResult(call: Call, value: unknown, repairs: readonly Repair[]): ToolResult {
  if (!isToolResult(value)) return renderValue(call, value, repairs);
  const pending = value.ok ? undefined : value.error.pending;
  if (pending && (pending.depth ?? 0) <= forwardDepthOf(call.options)) {
    throw new Error(
      `The call to \`${pending.name}\` inside \`${call.name}\` waits for approval, but no answer can reach it. Only a hand-written ToolBox that passes its options on can pause.`,
    );
  }
  const result = adoptResult(call, value);
  return withChanges(result, {
    name: call.name,
    ...(result.ok && { repairs: [...repairs, ...result.repairs] }),
  });
}

/** The result for the part of a stream that was read before the limit. */
export function toPartialResult(call: Call, value: unknown, repairs: readonly Repair[]): ToolResult {
  return markIncomplete(toResult(call, value, repairs), call.options);
}

/** The value as it may leave: without hidden members, and after the policy's `serialize`. */
export function outgoingValue(call: Rendering, value: unknown): unknown {
  return serialized(call, visibleValue(call, value));
}

function visibleValue({ tool }: Rendering, value: unknown): unknown {
  return tool.hide ? tool.hide(value) : value;
}

/** A serializer would turn media into plain data, so it gets only what stands beside them. */
function serialized(call: Rendering, value: unknown): unknown {
  const { serialize } = call.options;
  if (!serialize || isContent(value)) return value;
  return Array.isArray(value) && value.some(isContent)
    ? value.map((part) => serialized(call, part))
    : serialize(value);
}

/** The result for a value. `text` replaces the usual rendering. */
export function renderValue(
  call: Rendering,
  value: unknown,
  repairs: readonly Repair[],
  text?: string,
): ToolSuccess {
  const { options, definition } = call.tool;
  const visible = visibleValue(call, value);
  const outgoing = serialized(call, visible);
  if (options.toText) {
    text ??= options.toText(outgoing);
    if (typeof text !== "string") throw new TypeError("toText must return a string.");
  }
  const result = succeeded(call.name, value, repairs, text, outgoing);
  if (visible !== value) withVisibleValue(result, visible);
  // A definition keeps its `output` beside `toText` only if the author asked for both.
  return !options.toText || options.keepJson || definition.output
    ? result
    : withChanges(result, { json: text });
}

/** Holds a result that a tool, a box or middleware made to the same rules as a value that a tool returned or threw. */
export function adoptResult(call: Rendering, result: ToolResult): ToolResult {
  if (!result.ok) {
    if (!isUnreported(result)) return result;
    const failure = failureFromError(call.name, result.error.cause, call.options);
    return result.text === result.error.message ? failure : withChanges(failure, { text: result.text });
  }
  const { value, json, text, repairs, content } = result;
  const { serialize } = call.options;
  const input = builderInputOf(result);
  if (input) {
    if (!serialize && !call.tool.hide) return result;
    const withoutToText = {
      ...call,
      tool: { definition: call.tool.definition, hide: call.tool.hide, options: {} },
    };
    return withContent(renderValue(withoutToText, value, repairs, input.text), input.content);
  }
  if (!serialize || call.isSerialized || json === undefined) return result;
  // Another dispatcher has hidden what the type hides, so its JSON form is the source and not `value`.
  const ownText = text === textOf(json) ? undefined : text;
  return withContent(succeeded(result.name, value, repairs, ownText, serialize(json)), content);
}
