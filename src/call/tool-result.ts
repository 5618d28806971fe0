import type { Repair } from "../arguments/issue.js";
import { isObject, type Json } from "../json/json.js";
import { NO_REPAIRS } from "../arguments/parsed-arguments.js";
import { isContent, type Content } from "./content.js";
import { isPlainJson, jsonFormOf } from "./json-form.js";
import { LLMError } from "./llm-error.js";
import { hasMark } from "./mark.js";
import { messageOf, ToolError, type ToolErrorKind } from "./tool-error.js";

const MARK = /* @__PURE__ */ Symbol.for("toolcrib.ToolResult");
/** Marks an error from `ToolResult.failure` whose cause has not reached `onError` yet. */
const UNREPORTED = /* @__PURE__ */ Symbol.for("toolcrib.unreported");
const NOTHING = "Done. The tool returned no value.";

/** A call that ran. */
export interface ToolSuccess<T = unknown> {
  readonly ok: true;
  readonly name: string;
  /** What the tool returned. */
  readonly value: T;
  /** What the model reads. */
  readonly text: string;
  /** The JSON form of `value` without what is hidden, which the definition's `output` describes. Absent past `maxResultChars`. */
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

/** A success whose text is its JSON form as text, so that one length stands for both. */
class JsonResult<T> extends Result implements ToolSuccess<T> {
  readonly ok = true;

  constructor(
    readonly name: string,
    readonly value: T,
    readonly text: string,
    readonly json: Json,
    readonly repairs: readonly Repair[],
  ) {
    super();
  }
}

/** What `ToolResult.success` was given, so that the dispatcher can render the value again under its policy. */
interface BuilderInput {
  readonly text?: string | undefined;
  readonly content?: readonly Content[] | undefined;
}

const visibleValues = /* @__PURE__ */ new WeakMap<ToolResult, unknown>();
const builderInputs = /* @__PURE__ */ new WeakMap<ToolResult, BuilderInput>();

/**
 * A result for a tool's `value`. Its JSON form is that of `outgoing`, and so is its text unless one is given.
 * Throws if it can have no text.
 */
export function succeeded<T>(
  name: string,
  value: T,
  repairs: readonly Repair[],
  text: string | undefined,
  outgoing: unknown,
): ToolSuccess<T> {
  if (text === undefined && isPlainJson(outgoing))
    return new JsonResult(name, value, textOf(outgoing), outgoing, repairs);
  const media: Content[] = [];
  let json: Json | undefined;
  try {
    json = jsonFormOf(outgoing, media);
  } catch (error) {
    if (text === undefined) throw error;
  }
  const parts: unknown[] = Array.isArray(outgoing) && outgoing.some(isContent) ? outgoing : [outgoing];
  if (parts.some(isContent)) {
    const forms = [json].flat() as Json[];
    const words = forms.filter((_, at) => !isContent(parts[at]));
    text ??= (words.length > 0 ? words : forms).map(textOf).join("\n");
    json = undefined;
  }
  text ??= typeof outgoing === "number" ? String(outgoing) : json === undefined ? NOTHING : textOf(json);
  const success = { ok: true as const, name, value, text, ...(json !== undefined && { json }), repairs };
  return withContent(Object.assign(new Result(), success), media);
}

/** A JSON value as a model reads it: a string is its own text. */
export function textOf(json: Json): string {
  return typeof json === "object" ? JSON.stringify(json) : String(json);
}

/** Whether a result's text is known to be its JSON form as text. */
export function isTextOfJson(result: ToolResult): boolean {
  return result instanceof JsonResult;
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
export function withChanges<R extends ToolResult>(
  result: R,
  changes: Partial<Pick<ToolSuccess, "name" | "value" | "text" | "json" | "repairs" | "content">>,
): R {
  const copy = Object.assign(new Result(), result, changes);
  return "value" in changes ? copy : withVisibleValue(copy, visibleValueOf(result));
}

/** Records what a result's `value` is without its hidden members. */
export function withVisibleValue<R extends ToolResult>(result: R, visible: unknown): R {
  if (visible !== undefined) visibleValues.set(result, visible);
  return result;
}

/** A result's `value` without its hidden members, or nothing if it has none. */
export function visibleValueOf(result: ToolResult): unknown {
  return visibleValues.get(result);
}

/** The result under another name. */
export function withName<R extends ToolResult>(result: R, name: string): R {
  return result.name === name ? result : withChanges(result, { name });
}

/** The result with more media. */
export function withContent<T>(result: ToolSuccess<T>, more: readonly Content[] = []): ToolSuccess<T> {
  return more.length > 0 ? withChanges(result, { content: [...(result.content ?? []), ...more] }) : result;
}

/** The arguments of `ToolResult.success`, if it made this result. */
export function builderInputOf(result: ToolResult): BuilderInput | undefined {
  return builderInputs.get(result);
}

/** Whether a failure's cause has yet to be treated as if it had been thrown. */
export function isUnreported({ error }: ToolFailure): boolean {
  return hasMark(error, UNREPORTED);
}

/** Whether a value was made as a result. A service's own `{ ok: false }` is not one. */
export function isToolResult(value: unknown): value is ToolResult {
  return (value as Partial<Result> | null | undefined)?.[MARK] === true;
}

/** Checks what middleware or a hand-written box returned. It may be a plain object, so here its shape counts. */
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
    const result = withContent(succeeded(name, value, NO_REPAIRS, more.text, value), more.content);
    builderInputs.set(result, more);
    return result;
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
