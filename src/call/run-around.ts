import type { AroundCall, AroundChanges, WrapperCall } from "./around.js";
import type { Call, Level } from "./call.js";
import { cutResult, resultLimitOf } from "./cut-result.js";
import { dispatch } from "./dispatch.js";
import { failureFromError, reportFailure } from "./failures.js";
import { resultOfMiddleware } from "./middleware-result.js";
import type { ToolDefinition } from "./tool-definition.js";
import { failed, withName, type ToolResult } from "./tool-result.js";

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

/** A tool as the outermost of `levels` lists it, or nothing if one of them hides it. */
export function shownBy(levels: readonly Level[], definition: ToolDefinition): ToolDefinition | undefined {
  return levels.reduceRight<ToolDefinition | undefined>(
    (shown, { view }) => (shown && view ? view.show(shown) : shown),
    definition,
  );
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
  const show: AroundCall["show"] = (tool) => shownBy(call.levels.slice(0, index), tool);
  const shown = { ...wrapperCallOf(call), name, input, definition, callId, signal, isInner, show };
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
