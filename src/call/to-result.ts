// From what a method returned to its result: serialize → JSON → text.
import type { Repair } from "../arguments/issue.js";
import { cached } from "../json/cached.js";
import { MAX_UNCUT_CHARS, writeOutgoing, type Outgoing, type Written } from "../output/outgoing.js";
import { UNTYPED } from "../output/shape.js";
import { isIterator, originalOf } from "../output/value-kind.js";
import { visibleCopy } from "../output/visible-copy.js";
import type { Call } from "./call.js";
import { isContent } from "../output/content.js";
import { markIncomplete, resultLimitOf } from "./cut-result.js";
import { failureFromError, reportFailure } from "./failures.js";
import { refuseUnrun } from "./unrun-work.js";
import { failed, isToolResult, isUnreported, outgoingOf, succeeded, withChanges } from "./tool-result.js";
import type { ToolResult, ToolSuccess } from "./tool-result.js";

/** What a model reads when the work was done, and only its result is missing. */
export const NOT_SHOWN =
  "The tool ran and its work is done, but its result could not be shown. Do not repeat the call.";

/** As much of a `Call` as making a result needs. */
export type Rendering = Pick<Call, "name" | "options" | "isSerialized" | "hasMiddleware"> & {
  readonly tool: Pick<Call["tool"], "definition" | "options" | "shape">;
};

/** The result for what a tool returned, which may be a result itself. Throws if that is work that has yet to run. */
export function toResult(call: Call, value: unknown, repairs: readonly Repair[]): ToolResult {
  if (!isToolResult(value)) {
    refuseUnrun(call.name, value);
    return renderValue(call, { value, shape: call.tool.shape ?? UNTYPED }, repairs);
  }
  const pending = value.ok ? undefined : value.error.pending;
  if (pending && (pending.depth ?? 0) <= call.depth) {
    throw new Error(
      `The call to \`${pending.name}\` inside \`${call.name}\` waits for approval, but no answer can reach it. Only a hand-written ToolBox that passes its options on can pause.`,
    );
  }
  const result = adoptResult(call, value, call.tool.shape);
  return withChanges(result, {
    name: call.name,
    ...(result.ok && { repairs: [...repairs, ...result.repairs] }),
  });
}

/** The result for the part of a stream that was read before the limit. */
export function toPartialResult(call: Call, value: unknown, repairs: readonly Repair[]): ToolResult {
  const result = toResult(call, value, repairs);
  return result.ok ? markIncomplete(result, call.options) : result;
}

/** The result for a value. `text` replaces the usual rendering. Throws only what a generator throws. */
export function renderValue(
  call: Rendering,
  outgoing: Outgoing,
  repairs: readonly Repair[],
  text?: string,
): ToolSuccess {
  try {
    return succeeded(call.name, outgoing.value, write(call, outgoing, text), repairs);
  } catch (cause) {
    if (isIterator(outgoing.value)) throw cause;
    return notShown(call, outgoing.value, cause, repairs);
  }
}

/** The result of work that was done, and whose value cannot be written. */
export function notShown(
  call: Rendering,
  value: unknown,
  cause: unknown,
  repairs: readonly Repair[],
): ToolSuccess {
  reportFailure(failed(call.name, "execution", "The result could not be written", { cause }), call.options);
  const outgoing: Outgoing = { value: NOT_SHOWN, shape: UNTYPED, text: "only" };
  return succeeded(call.name, value, { text: NOT_SHOWN, outgoing }, repairs);
}

/** Writes a value under the call's policy. Throws if it has no JSON form. */
export function write(call: Rendering, given: Outgoing, text?: string): Written {
  const { options, definition } = call.tool;
  const { value, shape, isSerialized, built } = given;
  const { serialize } = call.options;
  const errorText = (error: unknown): string => errorTextOf(call, error);
  const serialized =
    serialize && !isSerialized
      ? { value: serializeParts(serialize, visibleCopy(value, shape, errorText)) }
      : undefined;
  const outgoing = serialized ? { ...given, serialized } : given;
  const limit = Math.max(resultLimitOf(call.options), call.hasMiddleware ? MAX_UNCUT_CHARS : 0);
  if (!options.toText || built) return writeOutgoing(outgoing, text, limit, errorText);

  text ??= options.toText(shownValue(outgoing));
  if (typeof text !== "string") throw new TypeError("toText must return a string.");
  const written = writeOutgoing(outgoing, text, limit, errorText);
  // A definition keeps its `output` beside `toText` only if the author asked for both.
  return options.keepJson || definition.output ? written : { ...written, json: text };
}

/** The outgoing value for code that renders it, with no hidden member among those that it can list. */
export function shownValue({ value, shape, serialized }: Outgoing): unknown {
  return serialized ? visibleCopy(serialized.value, shape.loose) : visibleCopy(value, shape);
}

/** A serializer would turn media into plain data, so it gets only what stands beside them. */
function serializeParts(serialize: (value: unknown) => unknown, value: unknown): unknown {
  if (isContent(value)) return value;
  return Array.isArray(value) && value.some(isContent)
    ? value.map((part) => serializeParts(serialize, part))
    : serialize(value);
}

const errorTexts = /* @__PURE__ */ new WeakMap<Rendering, Map<unknown, string>>();

/** An error inside a result is treated like a thrown one. It is reported once, however often the result is written. */
function errorTextOf(call: Rendering, copy: unknown): string {
  const error = originalOf(copy as object);
  const texts = cached(errorTexts, call, () => new Map<unknown, string>());
  return cached(texts, error, () => failureFromError(call.name, error, call.options).text);
}

/** Holds a result that a tool, a box or middleware made to the same rules as a value that a tool returned or threw. */
export function adoptResult(call: Rendering, result: ToolResult, shape = call.tool.shape?.loose): ToolResult {
  if (!result.ok) {
    if (!isUnreported(result)) return result;
    const failure = failureFromError(call.name, result.error.cause, call.options);
    return result.text === result.error.message ? failure : withChanges(failure, { text: result.text });
  }
  const outgoing = outgoingOf(result);
  const { value, json, text, repairs } = result;
  const { serialize } = call.options;
  const { built } = outgoing;
  if (built) {
    const isFinal = !serialize && !shape && !outgoing.hasErrors;
    const made = isFinal
      ? result
      : renderValue(call, { value, shape: shape ?? UNTYPED, built }, repairs, built.text);
    return withChanges(made, { meta: result.meta }, { ...outgoingOf(made), built: undefined });
  }
  if (!serialize || call.isSerialized || json === undefined) return result;
  // Another dispatcher has written what the type lets leave, so its JSON is the source and not `value`.
  const ownText = outgoing.text === undefined ? undefined : text;
  const made = renderValue(
    call,
    { value: json, shape: UNTYPED, built: { content: result.content } },
    repairs,
    ownText,
  );
  return withChanges(made, { value, meta: result.meta }, { ...outgoingOf(made), built: undefined });
}
