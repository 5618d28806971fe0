// Reads a returned stream to its end, or to the limit on results.
import { shorten } from "../json/shorten.js";
import { textOf, type Written } from "../output/outgoing.js";
import { UNTYPED } from "../output/shape.js";
import { streamKindOf } from "../output/stream-kind.js";
import { tagOf } from "../output/value-kind.js";
import type { CallContext } from "./call-context.js";
import type { Call } from "./call.js";
import { resultLimitOf } from "./cut-result.js";
import { decodeBytes, maxBytesFor } from "./drain-bytes.js";
import { LLMError } from "./llm-error.js";
import { consume } from "./streams.js";
import { notShown, write } from "./to-result.js";
import { isToolResult } from "./tool-result.js";

const MAX_PROGRESS_MESSAGE = 500;

/** What a stream held. */
export interface Drained {
  readonly value: unknown;
  /** False if the stream was stopped at the limit. */
  readonly isComplete: boolean;
}

/** Whether a returned value has to be drained. */
export function isStream(value: unknown): value is object {
  return streamKindOf(value) !== undefined;
}

/** Items become an array, and are reported as progress. Bytes become text, JSON or media. */
export async function drain(source: object, call: Call, context: CallContext): Promise<Drained> {
  if (streamKindOf(source) === "blob") {
    const { type, name } = source as Partial<File>;
    return drainChunks((source as Blob).stream(), call, context, type, name);
  }
  if (streamKindOf(source) === "file") {
    const file = source as { getStream(): object; options?: { type?: string } };
    return drainChunks(file.getStream(), call, context, file.options?.type);
  }
  if (streamKindOf(source) !== "response") return drainChunks(source, call, context);
  const { body, headers, ok, status } = source as Response;
  const drained = body
    ? await drainChunks(body, call, context, headers.get("content-type") ?? "")
    : { value: undefined, isComplete: true };
  if (ok) return drained;
  const text =
    drained.value === undefined || isToolResult(drained.value)
      ? ""
      : `: ${writePart(call, drained.value)?.text ?? ""}`;
  // The body of a server error may hold internals, so it is masked like any other fault.
  throw new (status < 500 ? LLMError : Error)(`The request failed with status ${status}${text}`);
}

async function drainChunks(
  source: object,
  call: Call,
  context: CallContext,
  contentType?: string,
  fileName?: string,
): Promise<Drained> {
  const limit = resultLimitOf(call.options);
  const maxBytes = maxBytesFor(contentType, limit);
  // The strings of a stream are pieces of one text. Those of a generator or an Observable are items.
  const joinsText = streamKindOf(source) === "stream";
  const items: unknown[] = [];
  let size = 0;
  let kind: "bytes" | "text" | "items" | undefined;
  let isComplete = true;

  const returned = await consume(source, context.signal, (item) => {
    const own =
      tagOf(item) === "Uint8Array" ? "bytes" : joinsText && typeof item === "string" ? "text" : "items";
    kind = kind === undefined || kind === own ? own : "items";
    items.push(item);
    size += kind === "items" ? reportItem(item, items.length, call, context) + 1 : (item as string).length;
    return (isComplete = size <= (kind === "bytes" ? maxBytes : limit));
  });

  if (kind === "bytes" || contentType !== undefined) {
    return decodeBytes(items as Uint8Array[], { contentType, fileName, isComplete }).then(
      (value) => ({ value, isComplete }),
      (cause: unknown) => ({ value: notShown(call, undefined, cause, []), isComplete: true }),
    );
  }
  if (kind === "text") return { value: items.join(""), isComplete };
  return { value: returned === undefined ? items : [...items, returned], isComplete };
}

/** Reports an item as progress, as the result would show it. Gives the length of its text. */
function reportItem(item: unknown, progress: number, call: Call, context: CallContext): number {
  const written = writePart(call, [item]);
  const { json } = written ?? {};
  const shown = Array.isArray(json) && json.length === 1 ? json[0] : json;
  const text = shown === undefined ? (written?.text ?? "") : textOf(shown);
  // Middleware and `toText` see only the whole result, and may leave out parts of the items.
  const mayShow = !call.hasMiddleware && !call.tool.options.toText && shown !== undefined;
  // `item` is not enumerable, so that a report can be logged or sent on without it.
  const report = mayShow
    ? Object.defineProperty({ progress, message: shorten(text, MAX_PROGRESS_MESSAGE) }, "item", {
        value: shown,
      })
    : { progress };
  context.report(report);
  return text.length;
}

/** Writes a part of the result. If that fails, so will writing the whole, which reports it. */
function writePart(call: Call, value: unknown): Written | undefined {
  try {
    return write(call, { value, shape: call.tool.shape ?? UNTYPED, built: {} });
  } catch {
    return undefined;
  }
}
