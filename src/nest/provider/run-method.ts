import { AsyncResource } from "node:async_hooks";
import type { NestInterceptor } from "@nestjs/common";
import {
  defer,
  finalize,
  firstValueFrom,
  isObservable,
  lastValueFrom,
  map,
  mergeAll,
  of,
  ReplaySubject,
  type Observable,
} from "rxjs";
import { onAbort } from "../../call/abort.js";
import type { CallContext } from "../../call/call-context.js";
import type { Call } from "../../call/call.js";
import { drain, isStream } from "../../call/drain.js";
import { toPartialResult } from "../../call/to-result.js";
import { isToolResult } from "../../call/tool-result.js";
import { uniqueId } from "../../call/unique-id.js";
import { UNTYPED } from "../../output/shape.js";
import { visibleCopy } from "../../output/visible-copy.js";
import type { NestMethod } from "../nest-method.js";
import type { RequestScope } from "../request-scope.js";
import { executionContext, withOwnUrl } from "./execution-context.js";
import { applyPipes } from "./pipes.js";

/** Runs a method inside its interceptors, on parameters that have passed its pipes. */
export async function runMethod(
  found: NestMethod,
  scope: RequestScope,
  { params, call, context, json }: { params: unknown[]; call: Call; context: CallContext; json: unknown },
): Promise<unknown> {
  const instance = await scope.instanceOf<Record<string, NestMethod["handler"]>>(found.provided);
  const interceptors = await scope.enhancersOf<NestInterceptor>("interceptors", found);
  const invoke = async (): Promise<unknown> => {
    const piped = await applyPipes(found, scope, params, json);
    context.signal.throwIfAborted();
    return instance[found.method]?.(...piped);
  };
  if (interceptors.length === 0) return invoke();

  // An interceptor may put the value in a form where the return type no longer says what to hide.
  const visible = (value: unknown): unknown =>
    isToolResult(value) ? value : visibleCopy(value, found.tool.shape ?? UNTYPED);
  const own = { ...call, tool: found.tool };
  let isMany = false;
  const handle = async (): Promise<Observable<unknown>> => {
    const returned = await invoke();
    if (isObservable(returned)) {
      // As in a route, it gets each value. The result is their list.
      isMany = true;
      return returned.pipe(map((item) => (visible([item]) as unknown[])[0]));
    }
    if (!isStream(returned)) return of(visible(returned));
    const { value, isComplete } = await drain(returned, own, context);
    return of(isComplete ? visible(value) : toPartialResult(own, value, []));
  };
  const host = executionContext(found, scope.request && withOwnUrl(scope.request, uniqueId()));
  const from = (index: number): Observable<unknown> => {
    const interceptor = interceptors[index];
    const step = interceptor
      ? async () => interceptor.intercept(host, { handle: () => from(index + 1) })
      : handle;
    // Bound, so that what an interceptor puts in AsyncLocalStorage reaches the method.
    return defer(AsyncResource.bind(step)).pipe(mergeAll());
  };
  const values = new ReplaySubject<unknown>();
  const subscription = from(0).subscribe(values);
  onAbort(context.signal, () => subscription.unsubscribe());
  // By the first value it is known what the method returned.
  await firstValueFrom(values, { defaultValue: undefined });
  return isMany ? values.pipe(finalize(() => subscription.unsubscribe())) : lastValueFrom(values);
}
