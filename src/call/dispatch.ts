// The path of every call:
// parse → validate → (repair → validate) → middleware → bind → approval → method → result
import type { ArgumentParser } from "../arguments/argument-parser.js";
import type { ValidArguments } from "../arguments/parsed-arguments.js";
import { askApproval, mayNeedApproval } from "./approval.js";
import { CallContext } from "./call-context.js";
import { parseSettingsOf } from "./call-settings.js";
import type { Call } from "./call.js";
import { cutResult } from "./cut-result.js";
import { NO_DEADLINE, startDeadline } from "./deadline.js";
import { drain, isStream } from "./drain.js";
import {
  aborted,
  brokenSchema,
  invalidArguments,
  failureFromError,
  unavailable,
  withWorkDone,
} from "./failures.js";
import { finalArguments } from "./final-arguments.js";
import { runMiddleware } from "./middleware.js";
import { toPartialResult, toResult } from "./to-result.js";
import { failed, withName, type ToolResult } from "./tool-result.js";

/** Runs one call. It never rejects. */
export async function dispatch(call: Call): Promise<ToolResult> {
  const { name, tool, options } = call;
  let parser, result;
  try {
    parser = tool.parser();
    // Only a schema that ajv has yet to compile makes the call wait here.
    if (parser instanceof Promise) parser = await parser;
  } catch (cause) {
    return unavailable(name, brokenSchema(name, cause), options);
  }
  try {
    let args = parser.parse(call.input, parseSettingsOf(options, call.nullAsAbsent));
    // Only the checks of another library do here.
    if (args instanceof Promise) args = await args;
    if (!args.ok) return invalidArguments(name, args, options, call.calledAs);
    const refusal = tool.admit && (await tool.admit(args.json, call));
    result = refusal ?? (await runMiddleware(call, parser, args, approveAndRun));
  } catch (thrown) {
    result = failureFromError(name, thrown, options);
  }
  return cutResult(withName(result, name), options);
}

/** The part of a call that middleware runs around. A retry runs it again. */
async function approveAndRun(call: Call, parser: ArgumentParser, args: ValidArguments): Promise<ToolResult> {
  const { name, tool, options } = call;
  const context = new CallContext(call);
  let params: unknown[] | undefined;
  let deadline = NO_DEADLINE;
  try {
    let refusal =
      tool.admit &&
      (await tool.admit(args.json, call).catch((thrown: unknown) => failureFromError(name, thrown, options)));
    if (refusal) return refusal;
    const approved = (call.answer ?? call.precheck?.decision)?.args;
    const final = mayNeedApproval(call) && (await finalArguments(parser, args, options.limits, approved));
    if (final) args = final.args;
    params = tool.bind(args.value, context);
    if (final) refusal = await askApproval(call, final.shown, params);
    if (refusal) return refusal;
    if (call.precheck?.isDryRun) return failed(name, "aborted", "This was a dry run.");
    if (options.signal?.aborted) return aborted(name, options.signal, call.hasStarted);

    deadline = startDeadline(call, context);
    call.hasStarted = true;
    const value: unknown = await deadline.limit(tool.invoke(params, call, context, args.json));
    if (!isStream(value)) return toResult(call, value, args.repairs);
    const drained = await deadline.limit(drain(value, call, context));
    return (drained.isComplete ? toResult : toPartialResult)(call, drained.value, args.repairs);
  } catch (thrown) {
    if (deadline.failure) return withWorkDone(call, deadline.failure);
    // Without `params`, an `Injected` value is missing. The developer must hear of that, whatever `mapError` says.
    return failureFromError(name, thrown, params ? options : { ...options, mapError: undefined });
  } finally {
    deadline.clear();
    CallContext.finish(context);
  }
}
