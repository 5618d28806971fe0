// The path of every call:
// parse → validate → (repair → validate) → middleware → approval → method → result
import type { ValidArguments } from "../arguments/parsed-arguments.js";
import { askApproval, mayNeedApproval } from "./approval.js";
import { CallContext } from "./call-context.js";
import { answerOf, parseSettingsOf } from "./call-options.js";
import type { Call } from "./call.js";
import { withApprovedDefaults } from "./computed-defaults.js";
import { cutResult } from "./cut-result.js";
import { withDeadline } from "./deadline.js";
import { drain, isStream } from "./drain.js";
import { brokenSchema, invalidArguments, thrownBy, unavailable } from "./failures.js";
import { runMiddleware } from "./middleware.js";
import { toPartialResult, toResult } from "./to-result.js";
import { withName, type ToolResult } from "./tool-result.js";

/** Runs one call. It never rejects. */
export async function dispatch(call: Call): Promise<ToolResult> {
  const { name, tool, options } = call;
  let parser, result;
  try {
    parser = await tool.parser();
  } catch (cause) {
    return unavailable(name, brokenSchema(name, cause), options);
  }
  try {
    const args = await parser.parse(call.input, parseSettingsOf(options));
    if (!args.ok) return invalidArguments(name, args, options);
    result = await runMiddleware(call, parser, args, approveAndRun);
  } catch (thrown) {
    result = thrownBy(name, thrown, options);
  }
  return cutResult(withName(result, name), options);
}

/** The part of a call that middleware runs around. A retry runs it again. */
async function approveAndRun(call: Call, args: ValidArguments): Promise<ToolResult> {
  const context = new CallContext(call);
  let params: unknown[];
  try {
    if (answerOf(call.options)) args = await withApprovedDefaults(call, args);
    params = call.tool.bind(args.value, context);
  } catch (thrown) {
    // An `Injected` value is missing. The developer must hear of that, whatever `mapError` says.
    return thrownBy(call.name, thrown, { ...call.options, mapError: undefined });
  }
  try {
    const refusal = mayNeedApproval(call) && (await askApproval(call, args, params));
    if (refusal) return refusal;
    return await withDeadline(call, context, async () => {
      call.hasStarted = true;
      const value: unknown = await call.tool.invoke(params, call, context, args.json);
      if (!isStream(value)) return toResult(call, value, args.repairs);
      const drained = await drain(value, call, context);
      return (drained.isComplete ? toResult : toPartialResult)(call, drained.value, args.repairs);
    });
  } catch (thrown) {
    return thrownBy(call.name, thrown, call.options);
  } finally {
    CallContext.finish(context);
  }
}
