import type { Repair } from "../arguments/issue.js";
import { isObject, type Json } from "../json/json.js";
import { NO_REPAIRS } from "../arguments/parsed-arguments.js";
import { isContent, type Content } from "./content.js";
import { isPlainJson, jsonFormOf } from "./json-form.js";
import { LLMError } from "./llm-error.js";
import { messageOf, ToolError, type ToolErrorKind } from "./tool-error.js";

const MARK = /* @__PURE__ */ Symbol.for("toolcrib.ToolResult");
/** Marks an error whose cause the dispatcher has yet to treat as thrown. */
export const UNREPORTED = /* @__PURE__ */ Symbol.for("toolcrib.unreported");
const NOTHING = "Done. The tool returned no value.";

/** A call that ran. */
export interface ToolSuccess<T = unknown> {
  readonly ok: true;
  readonly name: string;
  /** What the tool returned. */
  readonly value: T;
  /** What the model reads. */
  readonly text: string;
  /** The JSON form of `value`, which the definition's `output` describes. Plain data is its own, not a copy. */
  readonly json?: Json;
  /** The images, audio and documents in `value`. */
  readonly content?: Content[];
  /** What was changed to make the arguments valid. */
  readonly repairs: readonly Repair[];
}

/** A call that was refused, or that failed. */
export interface ToolFailure {
  readonly ok: false;
  readonly name: string;
  readonly error: ToolError;
  /** What the model reads. */
  readonly text: string;
}

/** The one outcome of a call. */
export type ToolResult<T = unknown> = ToolSuccess<T> | ToolFailure;

/** The mark is inherited, so it costs a call nothing and never shows when results are compared or logged. */
class Result {
  get [MARK](): true {
    return true;
  }
}

/** Not a subclass of `Result`, since calling a base constructor shows in the time of a small call. */
class Success<T> implements ToolSuccess<T> {
  declare readonly ok: true;
  declare readonly name: string;
  declare readonly value: T;
  declare readonly text: string;
  declare readonly json?: Json;
  declare content?: Content[];
  declare readonly repairs: readonly Repair[];

  constructor(name: string, value: T, text: string, json: Json | undefined, repairs: readonly Repair[]) {
    this.ok = true;
    this.name = name;
    this.value = value;
    this.text = text;
    if (json !== undefined) this.json = json;
    this.repairs = repairs;
  }

  get [MARK](): true {
    return true;
  }
}

/** A result for a tool's value, with the given text in place of the usual one. Throws if it can have no text. */
export function succeeded<T>(
  name: string,
  value: T,
  repairs: readonly Repair[],
  text?: string,
): ToolSuccess<T> {
  if (isPlainJson(value)) return new Success(name, value, text ?? textOf(value), value, repairs);
  const media: Content[] = [];
  let json: Json | undefined;
  try {
    json = jsonFormOf(value, media);
  } catch (error) {
    if (text === undefined) throw error;
  }
  const parts: unknown[] = Array.isArray(value) && value.some(isContent) ? value : [value];
  if (parts.some(isContent)) {
    const forms = [json].flat() as Json[];
    const words = forms.filter((_, at) => !isContent(parts[at]));
    text ??= (words.length > 0 ? words : forms).map(textOf).join("\n");
    json = undefined;
  }
  text ??= typeof value === "number" ? String(value) : json === undefined ? NOTHING : textOf(json);
  const result = new Success(name, value, text, json, repairs);
  if (media.length > 0) result.content = media;
  return result;
}

function textOf(json: Json): string {
  return typeof json === "object" ? JSON.stringify(json) : String(json);
}

/** A failure for a model to read. Its error has no stack trace, which would cost more than the rest of the call. */
export function failed(
  name: string,
  kind: ToolErrorKind,
  message: string,
  details?: ConstructorParameters<typeof ToolError>[2],
): ToolFailure {
  const limit = Error.stackTraceLimit;
  Reflect.set(Error, "stackTraceLimit", 0);
  const error = new ToolError(kind, message, details);
  Reflect.set(Error, "stackTraceLimit", limit);
  return failure(name, error);
}

function failure(name: string, error: ToolError): ToolFailure {
  return Object.assign(new Result(), { ok: false as const, name, error, text: error.message });
}

/** A copy of a result with some fields replaced. */
export function revised<R extends ToolResult>(
  result: R,
  changes: Partial<Pick<ToolSuccess, "name" | "text" | "repairs" | "content">>,
): R {
  return Object.assign(new Result(), result, changes);
}

/** Whether a value was made as a result. A service's own `{ ok: false }` is not one. */
export function isToolResult(value: unknown): value is ToolResult {
  return (value as Partial<Result> | null | undefined)?.[MARK] === true;
}

/** What code that must give a result gave. It may have been built by hand, so here its shape counts. */
export function asToolResult(value: unknown, giver: string): ToolResult {
  if (isToolResult(value)) return value;
  if (
    !isObject(value) ||
    typeof value.text !== "string" ||
    !(value.ok === true || (value.ok === false && value.error))
  ) {
    throw new TypeError(`${giver} must return a ToolResult, such as ToolResult.success(name, value).`);
  }
  return Object.assign(new Result(), value.ok && { repairs: NO_REPAIRS }, value as unknown as ToolResult);
}

/** Builds results, for a hand-written `ToolBox`, for middleware, or for a tool to return. */
export const ToolResult = {
  /** A success. `text` replaces the usual rendering of `value`, and `content` adds images, audio or documents. */
  success<T>(
    name: string,
    value: T,
    more: { text?: string | undefined; content?: readonly Content[] | undefined } = {},
  ): ToolSuccess<T> {
    const result = succeeded(name, value, NO_REPAIRS, more.text);
    return more.content?.length
      ? revised(result, { content: [...(result.content ?? []), ...more.content] })
      : result;
  },

  /** A failure. The model reads a string, or the message of a `ToolError` or an `LLMError`, and no other error's. */
  failure(name: string, error: ToolError | Error | string): ToolFailure {
    if (error instanceof ToolError) return failure(name, error);
    const cause: unknown = error;
    if (typeof cause === "string" || cause instanceof LLMError)
      return failed(name, "llm", messageOf(cause), { cause });
    const masked = failed(name, "execution", "Tool execution failed", { cause });
    Object.defineProperty(masked.error, UNREPORTED, {});
    return masked;
  },
};
