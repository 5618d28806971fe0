// The path of every call:
// parse → validate → (repair → validate) → middleware → bind → approval → method → result
import type { ArgumentParser } from "../arguments/argument-parser.js";
import type { ParsedArguments, ValidArguments } from "../arguments/parsed-arguments.js";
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

/** Runs one call. It never rejects. It waits only where it has to, since each wait costs a tenth of a small call. */
export function dispatch(call: Call): Promise<ToolResult> {
  let parser;
  try {
    parser = call.tool.parser();
  } catch (cause) {
    return withoutParser(call, cause);
  }
  // Only a schema that ajv has yet to compile makes the call wait here.
  if (!(parser instanceof Promise)) return parse(call, parser);
  return parser.then(
    (loaded) => parse(call, loaded),
    (cause: unknown) => withoutParser(call, cause),
  );
}

async function withoutParser({ name, options }: Call, cause: unknown): Promise<ToolResult> {
  return unavailable(name, brokenSchema(name, cause), options);
}

function parse(call: Call, parser: ArgumentParser): Promise<ToolResult> {
  let args;
  try {
    args = parser.parse(call.input, parseSettingsOf(call.options, call.nullAsAbsent));
  } catch (thrown) {
    args = Promise.reject(thrown);
  }
  const isGuarded = call.tool.admit || call.hasMiddleware || mayNeedApproval(call);
  if (isGuarded || args instanceof Promise || !args.ok) return runGuarded(call, parser, args);
  const context = new CallContext(call);
  return run(call, context, args, bind(call, context, args), cutResult);
}

/** Runs the method behind all that may refuse the call or change its result. */
async function runGuarded(
  call: Call,
  parser: ArgumentParser,
  parsing: ParsedArguments | Promise<ParsedArguments>,
): Promise<ToolResult> {
  const { name, tool, options } = call;
  let result;
  try {
    const args = parsing instanceof Promise ? await parsing : parsing;
    if (!args.ok) return invalidArguments(name, args, options, call.calledAs);
    const refusal = tool.admit && (await tool.admit(args.json, call));
    result = refusal ?? (await runMiddleware(call, parser, args, approveAndRun));
  } catch (thrown) {
    result = failureFromError(name, thrown, options);
  }
  return cutResult(withName(result, name), options);
}

/** The part of a call that middleware runs around. A retry runs it again. */
async function approveAndRun(call: Call, parser: ArgumentParser, given: ValidArguments): Promise<ToolResult> {
  const { name, tool, options } = call;
  const context = new CallContext(call);
  try {
    const refusal = tool.admit && (await tool.admit(given.json, call));
    if (refusal) return refusal;
    if (!mayNeedApproval(call)) return await run(call, context, given, bind(call, context, given));
    const approved = (call.answer ?? call.precheck?.decision)?.args;
    const { args, shown } = await finalArguments(parser, given, options.limits, approved);
    const params = bind(call, context, args);
    const denial = Array.isArray(params) && (await askApproval(call, shown, params));
    return denial || (await run(call, context, args, params));
  } catch (thrown) {
    return failureFromError(name, thrown, options);
  } finally {
    CallContext.finish(context);
  }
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

/** Calls the method, within the call's time, and makes the result. `cut` is given if nothing else will see that. */
async function run(
  call: Call,
  context: CallContext,
  args: ValidArguments,
  params: unknown[] | ToolFailure,
  cut?: typeof cutResult,
): Promise<ToolResult> {
  if (!Array.isArray(params)) return params;
  if (call.precheck?.isDryRun) return failed(call.name, "aborted", "This was a dry run.");
  if (call.options.signal?.aborted) return aborted(call.name, call.options.signal, call.hasStarted);
  const deadline = startDeadline(call, context);
  let result;
  try {
    call.hasStarted = true;
    const value: unknown = await deadline.limit(call.tool.invoke(params, call, context, args.json));
    const drained = isStream(value) ? await deadline.limit(drain(value, call, context)) : undefined;
    const make = drained?.isComplete === false ? toPartialResult : toResult;
    result = make(call, drained ? drained.value : value, args.repairs);
  } catch (thrown) {
    result = deadline.failure
      ? withWorkDone(call, deadline.failure)
      : failureFromError(call.name, thrown, call.options);
  }
  deadline.clear();
  CallContext.finish(context);
  return cut ? cut(result, call.options) : result;
}
