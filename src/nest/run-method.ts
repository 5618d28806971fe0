import { AsyncResource } from "node:async_hooks";
import type { ExecutionContext, NestInterceptor } from "@nestjs/common";
import { defer, lastValueFrom, mergeAll, type Observable } from "rxjs";
import type { Call } from "../call/call.js";
import { drain, isStream } from "../call/drain.js";
import { toPartialResult } from "../call/to-result.js";
import { isToolResult } from "../call/tool-result.js";
import type { ToolContext } from "../call/tool-settings.js";
import type { NestTool } from "./discover-tools.js";
import { applyPipes } from "./pipes.js";
import type { RequestScope } from "./request-scope.js";

/** Runs a method inside its interceptors, on parameters that have passed its pipes. */
export async function runMethod(
  found: NestTool,
  scope: RequestScope,
  host: ExecutionContext,
  { params, call, context, json }: { params: unknown[]; call: Call; context: ToolContext; json: unknown },
): Promise<unknown> {
  const instance = await scope.instanceOf<Record<string, NestTool["handler"]>>(found.provided);
  const interceptors = await scope.enhancersOf<NestInterceptor>("interceptors", found);
  const invoke = async (): Promise<unknown> => {
    const piped = await applyPipes(found, scope, params, json);
    context.signal.throwIfAborted();
    return instance[found.method]?.(...piped);
  };
  if (interceptors.length === 0) return invoke();

  // An interceptor may wrap the value in an envelope, where the return type no longer says what to hide.
  const visibleValue = async (): Promise<unknown> => {
    const returned = await invoke();
    const { value, isComplete } = isStream(returned)
      ? await drain(returned, call, context)
      : { value: returned, isComplete: true };
    if (!isComplete) return toPartialResult(call, value, []);
    return found.tool.hide && !isToolResult(value) ? found.tool.hide(value) : value;
  };
  const from = (index: number): Observable<unknown> => {
    const interceptor = interceptors[index];
    // Bound, so that what an interceptor puts in AsyncLocalStorage reaches the method.
    if (!interceptor) return defer(AsyncResource.bind(visibleValue));
    const intercept = async (): Promise<Observable<unknown>> =>
      interceptor.intercept(host, { handle: () => from(index + 1) });
    return defer(AsyncResource.bind(intercept)).pipe(mergeAll());
  };
  return lastValueFrom(from(0));
}
