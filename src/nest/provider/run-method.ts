import { AsyncResource } from "node:async_hooks";
import type { NestInterceptor } from "@nestjs/common";
import {
  defer,
  finalize,
  firstValueFrom,
  isObservable,
  lastValueFrom,
  mergeAll,
  of,
  ReplaySubject,
  type Observable,
} from "rxjs";
import { onAbort } from "../../call/abort.js";
import type { ToolContext } from "../../call/tool-settings.js";
import type { NestMethod } from "../nest-method.js";
import type { RequestScope } from "../request-scope.js";
import { executionContext } from "./execution-context.js";
import { applyPipes } from "./pipes.js";

/** Runs a method inside its interceptors, on parameters that have passed its pipes. */
export async function runMethod(
  found: NestMethod,
  scope: RequestScope,
  { params, context, json }: { params: unknown[]; context: ToolContext; json: unknown },
): Promise<{ value: unknown; isAsReturned: boolean }> {
  const instance = await scope.instanceOf<Record<string, NestMethod["handler"]>>(found.provided);
  const interceptors = await scope.enhancersOf<NestInterceptor>("interceptors", found);
  const invoke = async (): Promise<unknown> => {
    const piped = await applyPipes(found, scope, params, json);
    context.signal.throwIfAborted();
    return instance[found.method]?.(...piped);
  };
  if (interceptors.length === 0) return { value: await invoke(), isAsReturned: true };

  // As in a route, an interceptor gets each value of an Observable.
  let returned: unknown;
  const handle = async (): Promise<Observable<unknown>> => {
    returned = await invoke();
    return isObservable(returned) ? returned : of(returned);
  };
  const host = executionContext(found, scope.request);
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
  const value = isObservable(returned)
    ? values.pipe(finalize(() => subscription.unsubscribe()))
    : await lastValueFrom(values);
  return { value, isAsReturned: value === returned };
}
