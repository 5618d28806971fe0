import type { ArgumentParser } from "../arguments/argument-parser.js";
import type { ValidArguments } from "../arguments/parsed-arguments.js";
import type { Call, Level } from "./call.js";
import { aborted, invalidArguments, failureFromError } from "./failures.js";
import { resultOfMiddleware } from "./middleware-result.js";
import type { ToolCall } from "./policy.js";
import { withChanges, withName, type ToolResult } from "./tool-result.js";

type Step = (call: Call, parser: ArgumentParser, args: ValidArguments) => Promise<ToolResult>;

/** A call as the middleware and the approvers of one level see it. */
export function toolCallOf(
  { options }: Call,
  { definition }: Pick<Level, "definition">,
  args: unknown,
): ToolCall {
  const { callId, data, signal } = options;
  return { name: definition.name, args: args as ToolCall["args"], definition, callId, data, signal };
}

/** Runs `last` inside the middleware of the levels, from the one at `levelIndex` and its function at `index` on. It never rejects. */
export function runMiddleware(
  call: Call,
  parser: ArgumentParser,
  args: ValidArguments,
  last: Step,
  levelIndex = 0,
  index = 0,
): Promise<ToolResult> {
  const level = call.levels[levelIndex];
  if (!level || call.precheck?.isDryRun) return last(call, parser, args);
  const middleware = level.isRepeat ? undefined : level.policy.middleware?.[index];
  if (!middleware) return runMiddleware(call, parser, args, last, levelIndex + 1);

  const shown = toolCallOf(call, level, args.json);
  const rest = async (changed: Pick<ToolCall, "args">): Promise<ToolResult> => {
    const { signal, limits } = call.options;
    if (signal?.aborted) return aborted(call.name, signal, call.hasStarted);
    // Always parsed again: the arguments may have been changed in place, and the new copy cannot be changed later.
    const again = await parser.parse(changed.args, { repair: false, limits, isValue: true, isExact: true });
    if (!again.ok) return invalidArguments(call.name, again, call.options, call.calledAs);
    return runMiddleware(call, parser, { ...again, repairs: args.repairs }, last, levelIndex, index + 1);
  };
  const toFailure = (thrown: unknown): ToolResult => failureFromError(call.name, thrown, call.options);
  const next = (changed: Pick<ToolCall, "args"> = shown): Promise<ToolResult> =>
    rest(changed)
      .catch(toFailure)
      .then((result) => withName(result, shown.name));
  // The arguments were repaired even if middleware answers in the tool's place.
  const { repairs } = args;
  const withRepairs = (result: ToolResult): ToolResult =>
    result.ok && result.repairs.length < repairs.length ? withChanges(result, { repairs }) : result;
  return resultOfMiddleware(call, (given) => middleware(shown, given), next).then(withRepairs, toFailure);
}
