import { isObject } from "../json/json.js";
import { shorten } from "../json/shorten.js";
import type { ValidArguments } from "../arguments/parsed-arguments.js";
import { CallContext } from "./call-context.js";
import { copyOfCall, isApproved } from "./call-options.js";
import { execute } from "./execute.js";
import { aborted, reported } from "./failures.js";
import { jsonFormOf } from "./json-form.js";
import type { Approval, CallOptions, ToolCall } from "./policy.js";
import type { Runnable } from "./resolved-tool.js";
import { failed, type ToolResult } from "./tool-result.js";

/** A call as middleware and approvers see it. */
export function toolCallOf(
  { definition }: Runnable,
  args: unknown,
  { callId, data, signal }: CallOptions,
): ToolCall {
  return { name: definition.name, args: args as ToolCall["args"], definition, callId, data, signal };
}

/** Asks for approval if the tool or any level demands it, then executes. Rejects only if a predicate does. */
export async function approveAndExecute(
  tool: Runnable,
  reading: ValidArguments,
  options: CallOptions,
): Promise<ToolResult> {
  const { name } = tool.definition;
  const context = new CallContext(name, options);
  const call = toolCallOf(tool, finalArguments(reading), options);
  const own = tool.options.needsApproval;
  const imposed = options.needsApproval;
  const isNeeded =
    (typeof own === "function" ? await own.apply(tool.options, tool.bind(reading.value, context)) : own) ||
    (typeof imposed === "function" ? await imposed(copyOfCall(call)) : imposed);
  if (!isNeeded) return execute(tool, reading, options, context);

  if (options.signal?.aborted) return aborted(name, options.signal);
  if (!options.approve)
    return failed(name, "denied", "The call was denied: it needs approval, and nobody is there to give it.");
  let answer: Approval;
  try {
    answer = await options.approve(copyOfCall(call));
  } catch (cause) {
    return reported(
      failed(name, "denied", "The call was denied: approval could not be obtained.", { cause }),
      options,
    );
  }
  if (isApproved(answer)) return execute(tool, reading, options, context, true);
  const reason: unknown = isObject(answer) ? answer.reason : answer;
  const why = typeof reason === "string" && reason !== "" ? `: ${shorten(reason, 1900)}` : ".";
  return failed(name, "denied", `The call was denied${why}`);
}

/**
 * Another library's defaults apply last, and the approver must see them. What its transforms make is not shown:
 * a policy is written against the definition's `parameters`.
 */
function finalArguments({ json, value, keepsShape }: ValidArguments): unknown {
  return keepsShape ? jsonFormOf(value) : json;
}
