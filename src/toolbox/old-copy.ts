// A box from release 0.1.0 has a dispatcher that knows none of the newer settings. They are applied around it here.
import { pendingFailure, storedApproval } from "../call/approval.js";
import { answerOf, pausesByDefault } from "../call/call-options.js";
import { cutResult } from "../call/cut-result.js";
import { failureFromError } from "../call/failures.js";
import { resultOfMiddleware } from "../call/middleware-result.js";
import type { CallOptions, Middleware, ToolCall } from "../call/policy.js";
import { adoptResult, type Rendering } from "../call/to-result.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import type { ToolResult } from "../call/tool-result.js";

/** Makes a call to such a box, through `send`, under today's policy. */
export async function callOldCopy(
  name: string,
  definition: ToolDefinition,
  options: CallOptions,
  send: (options: CallOptions) => Promise<ToolResult>,
): Promise<ToolResult> {
  const { serialize: _serialize, instrument: _instrument, mapError, ...known } = options;
  const rendering = (policy: CallOptions): Rendering => ({
    name,
    options: policy,
    tool: { definition, options: {} },
    isSerialized: false,
  });
  const followingEdits =
    (middleware: Middleware): Middleware =>
    (call, next) =>
      resultOfMiddleware(rendering(known), (given) => middleware(call, given), next);

  let waiting: ToolCall | undefined;
  const approve = options.approve ?? (pausesByDefault(options) ? (): "later" => "later" : undefined);
  const result = await send({
    ...known,
    middleware: options.middleware?.map(followingEdits),
    needsApproval: answerOf(options) ? true : options.needsApproval,
    approve:
      approve &&
      (async (call) => {
        const given = await approve(call);
        const approval = given === "later" ? storedApproval(options, call) : given;
        waiting = approval === "later" ? call : undefined;
        return approval;
      }),
    // What `mapError` masks is reported below.
    ...(mapError && {
      onError: (cause, about) => about.error.kind === "execution" || failureFromError(name, cause, known),
    }),
  });

  if (waiting && !result.ok) return pendingFailure(name, waiting, options);
  if (mapError && !result.ok && result.error.kind === "execution")
    return failureFromError(name, result.error.cause, options);
  return cutResult(adoptResult(rendering(options), result), options);
}
