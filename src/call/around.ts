import type { Call, CallSettings } from "./call.js";
import { cutResult, resultLimitOf } from "./cut-result.js";
import { dispatch } from "./dispatch.js";
import { failureFromError, reportFailure } from "./failures.js";
import { resultOfMiddleware } from "./middleware-result.js";
import type { Policy } from "./policy.js";
import type { ToolDefinition } from "./tool-definition.js";
import { failed, withName, type ToolResult } from "./tool-result.js";

/** What a wrapper can know of the call that it serves. */
export interface WrapperCall {
  readonly data: unknown;
  /** Over MCP, who the request has proved to be. */
  readonly credentials: string | undefined;
  /** The settings as all levels together give them. */
  readonly settings: Pick<Policy, "timeoutMs" | "repair" | "limits" | "annotateTrace"> & {
    readonly maxResultChars: number;
  };
  /** Hands a fault that does not fail the call to `onError`. */
  reportError(cause: unknown): void;
}

/** A call as `around` sees it, before its arguments are parsed. */
export interface AroundCall extends WrapperCall {
  readonly name: string;
  /** The model's JSON text, or a value that was already parsed. */
  readonly input: unknown;
  readonly definition: ToolDefinition;
  readonly callId: string | undefined;
  readonly signal: AbortSignal | undefined;
  /** Whether a running tool, such as `run_code` or a sub-agent, made this call and gets its result. */
  readonly isInner: boolean;
}

/** What `around` may replace for the rest of a call. */
export interface AroundChanges extends Pick<CallSettings, "data" | "maxResultChars"> {
  readonly input?: unknown;
}

/** Stands around a whole call: before parsing, and before the middleware and the approvers of every level. */
export type Around = (
  call: AroundCall,
  next: (changes?: AroundChanges) => Promise<ToolResult>,
) => ToolResult | Promise<ToolResult>;

/** A call as a wrapper knows it. */
export function wrapperCallOf({ name, options, credentials }: Call<unknown>): WrapperCall {
  const { data, timeoutMs, repair, limits, annotateTrace } = options;
  return {
    data,
    credentials,
    settings: { timeoutMs, repair, limits, annotateTrace, maxResultChars: resultLimitOf(options) },
    reportError: (cause) =>
      void reportFailure(failed(name, "execution", "A wrapper failed", { cause }), options),
  };
}

/** Dispatches a call inside the `around` of its levels, from the one at `index` on. It never rejects. */
export function runAround(call: Call, index = 0): Promise<ToolResult> {
  const level = call.levels[index];
  if (!level) return dispatch(call);
  const { around } = level.policy;
  if (!around || level.isRepeat) return runAround(call, index + 1);

  const { input, options } = call;
  const { definition } = level;
  const { name } = definition;
  const { callId, signal } = options;
  const isInner = call.isInner === true;
  const shown = { ...wrapperCallOf(call), name, input, definition, callId, signal, isInner };
  const rest = async (changes: AroundChanges = {}): Promise<ToolResult> => {
    const { data = options.data, maxResultChars = options.maxResultChars } = changes;
    call.input = "input" in changes ? changes.input : input;
    call.options = { ...options, data, maxResultChars };
    return withName(await runAround(call, index + 1), name);
  };
  return resultOfMiddleware(call, (next) => around(shown, next), rest)
    .then((result) => cutResult(withName(result, call.name), options))
    .catch((thrown: unknown) => failureFromError(call.name, thrown, options));
}
