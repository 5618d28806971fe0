import type { Repair } from "../arguments/issue.js";
import { isObject, type Json } from "../json/json.js";
import { NO_REPAIRS } from "../arguments/parsed-arguments.js";
import type { Content } from "../output/content.js";
import { UNTYPED } from "../output/shape.js";
import { MAX_UNCUT_CHARS, textOf, writeOutgoing } from "../output/outgoing.js";
import type { Outgoing, SuccessOptions, Written } from "../output/outgoing.js";
import { LLMError } from "./llm-error.js";
import { hasMark } from "./mark.js";
import { messageOf, ToolError, type ToolErrorKind } from "./tool-error.js";

export { textOf };

const MARK = /* @__PURE__ */ Symbol.for("toolcrib.ToolResult");
/** Marks an error from `ToolResult.failure` whose cause has not reached `onError` yet. */
const UNREPORTED = /* @__PURE__ */ Symbol.for("toolcrib.unreported");
const OUTGOING = /* @__PURE__ */ Symbol.for("toolcrib.outgoing");
/** What a model reads of an error that is not meant for it. */
export const MASKED = "Tool execution failed";

/** A call that ran. */
export interface ToolSuccess<T = unknown> {
  readonly ok: true;
  readonly name: string;
  /** What the tool returned, hidden members included. It is left out of the result's own JSON. */
  readonly value: T;
  /** What the model reads. */
  readonly text: string;
  /** What may leave of `value`, as JSON, which the definition's `output` describes. Absent past `maxResultChars`. */
  readonly json?: Json;
  /** The images, audio and documents in `value`. */
  readonly content?: Content[];
  /** What was changed to make the arguments valid. */
  readonly repairs: readonly Repair[];
  /** Data for the client and not for the model. MCP sends it as `_meta`. */
  readonly meta?: Readonly<Record<string, unknown>>;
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

class Success extends Result implements ToolSuccess {
  readonly ok = true;
  declare readonly name: string;
  declare readonly value: unknown;
  declare readonly text: string;
  declare readonly json?: Json;
  declare readonly content?: Content[];
  declare readonly repairs: readonly Repair[];
  readonly #outgoing: Outgoing;

  constructor(
    name: string,
    value: unknown,
    { text, json, content, outgoing }: Written,
    repairs: readonly Repair[],
  ) {
    super();
    this.name = name;
    this.value = value;
    this.text = text;
    if (json !== undefined) this.json = json;
    this.repairs = repairs;
    if (content?.length) this.content = content;
    this.#outgoing = outgoing;
  }

  get [OUTGOING](): Outgoing {
    return this.#outgoing;
  }

  /** A result that is sent or logged as JSON, alone or in a run, shows no more than the model read. */
  toJSON(): object {
    return { ...this, value: this.json };
  }
}

/** A success for a tool's `value`, from what was written of it. */
export function succeeded<T>(
  name: string,
  value: T,
  written: Written,
  repairs: readonly Repair[],
): ToolSuccess<T> {
  return new Success(name, value, written, repairs) as ToolSuccess<T>;
}

/** What a success was made from. Of a plain object that is not known, so its JSON stands for it. */
export function outgoingOf(result: ToolSuccess): Outgoing {
  const { json, value } = result;
  const made = (result as Partial<Success>)[OUTGOING];
  return (
    made ?? {
      value: json === undefined ? value : json,
      shape: UNTYPED,
      text: json !== undefined && textOf(json) === result.text ? undefined : "own",
    }
  );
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

/** A copy of a result with some fields replaced. One that is set to `undefined` is removed. */
export function withChanges<R extends ToolResult>(
  result: R,
  changes: { [Key in Exclude<keyof ToolSuccess, "ok">]?: ToolSuccess[Key] | undefined },
  outgoing?: Outgoing,
): R {
  if (!result.ok) return Object.assign(new Result(), result, changes);
  const { name, value, text, json, content, repairs, meta, ...more } = {
    ...result,
    ...changes,
  } as ToolSuccess;
  const written = { text, json, content, outgoing: outgoing ?? outgoingOf(result) };
  return Object.assign(new Success(name, value, written, repairs), more, meta && { meta }) as ToolResult as R;
}

/** The result under another name. */
export function withName<R extends ToolResult>(result: R, name: string): R {
  return result.name === name ? result : withChanges(result, { name });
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
  return withChanges({ ...(value.ok && { repairs: NO_REPAIRS }), ...value } as unknown as ToolResult, {});
}

/**
 * Builds results, for a hand-written `ToolBox`, for middleware, or for a tool to return.
 *
 * @example
 * return ToolResult.success("search", rows, { text: `${rows.length} found` });
 */
export const ToolResult = {
  /** A success. `text` replaces the usual rendering of `value`, and `content` adds images, audio or documents. */
  success<T>(name: string, value: T, more: SuccessOptions = {}): ToolSuccess<T> {
    const written = writeOutgoing(
      { value, shape: UNTYPED, built: more },
      more.text,
      MAX_UNCUT_CHARS,
      () => MASKED,
    );
    const result = succeeded(name, value, written, NO_REPAIRS);
    return more.meta ? Object.assign(result, { meta: more.meta }) : result;
  },

  /** A failure. The model reads a string, or the message of a `ToolError` or an `LLMError`, and no other error's. */
  failure(name: string, error: ToolError | Error | string): ToolFailure {
    if (error instanceof ToolError) return failure(name, error);
    const cause: unknown = error;
    if (typeof cause === "string" || cause instanceof LLMError)
      return failed(name, "llm", messageOf(cause), { cause });
    const masked = failed(name, "execution", MASKED, { cause });
    Object.defineProperty(masked.error, UNREPORTED, {});
    return masked;
  },
};
