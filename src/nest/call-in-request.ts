// A call in Nest's order: guards → (parse → middleware → approval) → interceptors → pipes → method.
import {
  ForbiddenException,
  type CanActivate,
  type ExecutionContext,
  type PipeTransform,
} from "@nestjs/common";
import { isObservable, lastValueFrom } from "rxjs";
import { untilAborted } from "../agent/until-aborted.js";
import { denied } from "../call/approval.js";
import type { CallRequest, ExecutableTool } from "../call/call.js";
import { aborted, reportFailure, failureFromError } from "../call/failures.js";
import { instrumented } from "../call/instrument.js";
import { mergeLevels } from "../call/merge-policy.js";
import type { CallOptions } from "../call/policy.js";
import { startCall } from "../call/start-call.js";
import type { ToolFailure, ToolResult } from "../call/tool-result.js";
import { isObject } from "../json/json.js";
import type { NestTool } from "./discover-tools.js";
import { executionContext } from "./execution-context.js";
import { runMethod } from "./run-method.js";
import type { RequestScope } from "./request-scope.js";

/** Runs the guards before anything else, so that no cache answers, and no approver is asked, for a user whom they refuse. */
export async function callInRequest(
  found: NestTool,
  scope: RequestScope,
  call: CallRequest,
): Promise<ToolResult> {
  const { resolved, input, callerOptions } = call;
  const { name } = resolved.definition;
  const options = mergeLevels(call, resolved.definition);
  const host = executionContext(found, scope.request);
  const { signal } = options;
  const admit = async (): Promise<ToolFailure | { data: unknown }> =>
    (await runGuards(found, scope, host, name, options)) ?? {
      data: await dataOf(found, scope, host, callerOptions.data),
    };
  const admitted = await untilAborted(signal, admit).catch((thrown: unknown) =>
    signal?.aborted ? aborted(name, signal, false) : failureFromError(name, thrown, options),
  );
  if ("ok" in admitted)
    return instrumented({ name, input, resolved, options }, () => Promise.resolve(admitted));

  const { definition, parser, bind, hide } = found.tool;
  const tool: ExecutableTool = {
    definition,
    parser,
    bind,
    hide,
    options: found.tool.options,
    invoke: (params, running, context, json) =>
      runMethod(found, scope, host, { params, call: running, context, json }),
  };
  return startCall({
    resolved: { ...resolved, tool },
    input,
    callerOptions: { ...callerOptions, ...admitted },
  });
}

async function runGuards(
  found: NestTool,
  scope: RequestScope,
  host: ExecutionContext,
  name: string,
  options: CallOptions,
): Promise<ToolFailure | undefined> {
  if (!scope.request && scope.has("guards", found)) {
    const cause = new Error(
      `Tool \`${name}\` has guards, which need a request. Pass one to NestTools.for().`,
    );
    return reportFailure(denied(name, "the caller is not known.", cause), options);
  }
  try {
    for (const guard of await scope.enhancersOf<CanActivate>("guards", found)) {
      const answer = await guard.canActivate(host);
      if (!(isObservable(answer) ? await lastValueFrom(answer) : answer))
        throw new ForbiddenException("Forbidden resource");
    }
    return undefined;
  } catch (thrown) {
    const failure = failureFromError(name, thrown, options);
    return failure.error.kind === "llm" ? denied(name, failure.text, thrown) : failure;
  }
}

/** The call's `data`: the caller's, then what the request gives, which guards may just have set. */
async function dataOf(
  found: NestTool,
  scope: RequestScope,
  host: ExecutionContext,
  given: unknown,
): Promise<unknown> {
  const { request } = scope;
  if (!request) return given;
  const { user } = request as { user?: unknown };
  const data: Record<string, unknown> = {
    ...(isObject(given) && given),
    ...(user !== undefined && { user }),
    request,
    ...(await scope.dataOf?.(request)),
  };
  for (const { binding, supply, pipes, metadata } of found.parameters) {
    if (binding.from !== "injected" || !binding.name || !supply) continue;
    let value = await supply(host);
    for (const pipe of await scope.instancesOf<PipeTransform>(pipes, found))
      value = await pipe.transform(value, metadata);
    data[binding.name] = value;
  }
  return data;
}
