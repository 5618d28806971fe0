import type { ArgumentParser } from "../arguments/argument-parser.js";
import type { ValidArguments } from "../arguments/parsed-arguments.js";
import type { Call } from "./call.js";
import { aborted, invalidArguments, failureFromError } from "./failures.js";
import { resultOfMiddleware } from "./middleware-result.js";
import type { Middleware, ToolCall } from "./policy.js";
import type { ToolResult } from "./tool-result.js";

type Step = (call: Call, args: ValidArguments) => Promise<ToolResult>;

/** A call as middleware and approvers see it. */
export function toolCallOf({ name, resolved, options }: Call, args: unknown): ToolCall {
  const { callId, data, signal } = options;
  return { name, args: args as ToolCall["args"], definition: resolved.definition, callId, data, signal };
}

/** Runs `last` inside the call's middleware, from the one at `index` on. It never rejects. */
export function runMiddleware(
  call: Call,
  parser: ArgumentParser,
  args: ValidArguments,
  last: Step,
  index = 0,
): Promise<ToolResult> {
  const middleware = call.options.middleware?.[index];
  if (!middleware) return last(call, args);
  return runOne(middleware, call, args, async (changed) => {
    const { signal, limits } = call.options;
    if (signal?.aborted) return aborted(call.name, signal, call.hasStarted);
    // Always parsed again: the arguments may have been changed in place, and the new copy cannot be changed later.
    const again = await parser.parse(changed.args, { repair: false, limits, isValue: true, isExact: true });
    if (!again.ok) return invalidArguments(call.name, again, call.options);
    return runMiddleware(call, parser, { ...again, repairs: args.repairs }, last, index + 1);
  });
}

function runOne(
  middleware: Middleware,
  call: Call,
  args: ValidArguments,
  rest: (changed: Pick<ToolCall, "args">) => Promise<ToolResult>,
): Promise<ToolResult> {
  const toFailure = (thrown: unknown): ToolResult => failureFromError(call.name, thrown, call.options);
  const shown = toolCallOf(call, args.json);
  const next = (changed: Pick<ToolCall, "args"> = shown): Promise<ToolResult> =>
    rest(changed).catch(toFailure);
  return resultOfMiddleware(call, (given) => middleware(shown, given), next).catch(toFailure);
}
