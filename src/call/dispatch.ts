// The path of every call:
// parse → validate → (repair → validate) → middleware → bind → approval → method → result
import type { ArgumentParser } from "../arguments/argument-parser.js";
import type { ValidArguments } from "../arguments/parsed-arguments.js";
import { askApproval, mayNeedApproval } from "./approval.js";
import { CallContext } from "./call-context.js";
import { parseSettingsOf } from "./call-settings.js";
import type { Call } from "./call.js";
import { cutResult } from "./cut-result.js";
import { startDeadline } from "./deadline.js";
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
import { failed, withName, type ToolFailure, type ToolResult } from "./tool-result.js";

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
function approveAndRun(call: Call, parser: ArgumentParser, args: ValidArguments): Promise<ToolResult> {
  const context = new CallContext(call);
  if (!call.tool.admit && !mayNeedApproval(call)) return run(call, context, args, bind(call, context, args));
  return approve(call, context, parser, args)
    .catch((thrown: unknown) => failureFromError(call.name, thrown, call.options))
    .finally(() => CallContext.finish(context));
}

/** Runs the call if its tool admits it, and its approvers agree to the final arguments. */
async function approve(
  call: Call,
  context: CallContext,
  parser: ArgumentParser,
  given: ValidArguments,
): Promise<ToolResult> {
  const refusal = await call.tool.admit?.(given.json, call);
  if (refusal) return refusal;
  if (!mayNeedApproval(call)) return run(call, context, given, bind(call, context, given));
  const approved = (call.answer ?? call.precheck?.decision)?.args;
  const { args, shown } = await finalArguments(parser, given, call.options.limits, approved);
  const params = bind(call, context, args);
  return (
    (Array.isArray(params) && (await askApproval(call, shown, params))) || run(call, context, args, params)
  );
}

/** The method's parameters, or the failure if an `Injected` value is missing. */
function bind(
  { name, tool, options }: Call,
  context: CallContext,
  args: ValidArguments,
): unknown[] | ToolFailure {
  try {
    return tool.bind(args.value, context);
  } catch (thrown) {
    // The developer must hear of that, whatever `mapError` says.
    return failureFromError(name, thrown, { ...options, mapError: undefined });
  }
}

/** Calls the method, within the call's time, and makes the result. */
async function run(
  call: Call,
  context: CallContext,
  args: ValidArguments,
  params: unknown[] | ToolFailure,
): Promise<ToolResult> {
  if (!Array.isArray(params)) return params;
  if (call.precheck?.isDryRun) return failed(call.name, "aborted", "This was a dry run.");
  if (call.options.signal?.aborted) return aborted(call.name, call.options.signal, call.hasStarted);
  const deadline = startDeadline(call, context);
  try {
    call.hasStarted = true;
    const value: unknown = await deadline.limit(call.tool.invoke(params, call, context, args.json));
    if (!isStream(value)) return toResult(call, value, args.repairs);
    const drained = await deadline.limit(drain(value, call, context));
    return (drained.isComplete ? toResult : toPartialResult)(call, drained.value, args.repairs);
  } catch (thrown) {
    return deadline.failure
      ? withWorkDone(call, deadline.failure)
      : failureFromError(call.name, thrown, call.options);
  } finally {
    deadline.clear();
    CallContext.finish(context);
  }
}
