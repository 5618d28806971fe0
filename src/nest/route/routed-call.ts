// One call to a routed tool:
// validate → request → Nest's middleware and guards → (policy's middleware → approval) → interceptors → pipes → method
import type { EventEmitter } from "node:events";
import type { HttpServer, PipeTransform } from "@nestjs/common";
import type { HttpAdapterHost } from "@nestjs/core";
import { bindParameters } from "../../../decorators/bind-parameters.js";
import type { Binding } from "../../arguments/generated-format.js";
import { onAbort } from "../../call/abort.js";
import type { Call, ExecutableTool } from "../../call/call.js";
import { invalidArguments, unavailable } from "../../call/failures.js";
import { failed, type ToolFailure } from "../../call/tool-result.js";
import type { ToolContext } from "../../call/tool-settings.js";
import { canonicalText, isObject } from "../../json/json.js";
import type { NestMethod } from "../nest-method.js";
import { requestOf } from "../platform.js";
import type { RequestScope } from "../request-scope.js";
import { idempotencyKeys, type Caller } from "./caller.js";
import { Exchange } from "./exchange.js";
import type { Outgoing } from "./in-process.js";
import { placeValues } from "./place-values.js";
import { queryString } from "./query.js";
import { isClientError, refusalText, valueOfReply } from "./read-reply.js";
import type { RouteInput } from "./route-input.js";
import type { Route } from "./route.js";
import { isFixedRoute, nestsQueries, routerIsReady } from "./router.js";
import { asText, UnsendableValue } from "./url-text.js";

const byData = new WeakMap<object, RoutedCall>();

/** The call that has this `data`. */
export function routedCallOf(data: unknown): RoutedCall {
  const call = byData.get(data as object);
  if (!call) throw new Error("The `data` of a call to a route was replaced.");
  return call;
}

/** A tool that calls a route. */
export interface RoutedTool {
  readonly tool: ExecutableTool;
  readonly route: Route;
  readonly input: RouteInput;
  /** The bindings of the parameters that the route does not fill, by position. */
  readonly supplied: readonly (Binding | undefined)[];
}

/** What a call to a route needs of the application and the caller. */
export interface RouteAccess {
  readonly http: HttpAdapterHost;
  readonly caller: Caller;
  readonly scope: RequestScope;
}

/** The request of one call. Policy may change the arguments or try again, and then another takes its place. */
export class RoutedCall {
  /** It gets `user` and `request` when the guards have found them. */
  readonly data: Record<string, unknown>;
  #exchange: Exchange | undefined;
  /** The arguments of the request that is waiting to run. */
  #waitingWith: string | undefined;
  #isAborted = false;
  readonly #stopListening: (() => void) | undefined;

  constructor(
    private readonly found: NestMethod,
    private readonly routed: RoutedTool,
    private readonly access: RouteAccess,
    given: unknown,
    signal: AbortSignal | undefined,
  ) {
    this.#stopListening = signal && onAbort(signal, () => this.#abort());
    this.data = { ...(isObject(given) && given) };
    byData.set(this.data, this);
  }

  /** Sends the request, and waits until its guards have answered. Gives the failure if it may not go on. */
  async admit(args: unknown, call: Call): Promise<ToolFailure | undefined> {
    const { name, options } = call;
    const text = canonicalText(args);
    if (text === this.#waitingWith) return undefined;
    this.#exchange?.cancel();
    this.#waitingWith = undefined;
    const { http, scope } = this.access;
    const adapter = http.httpAdapter as HttpServer | null | undefined;
    if (!adapter) {
      const remedy =
        "Create the application with NestFactory.create(), and call init() in place of listen().";
      return unavailable(
        name,
        new Error(`Tool \`${name}\` is a route, which needs HTTP. ${remedy}`),
        options,
      );
    }
    let exchange: Exchange | undefined;
    try {
      exchange = this.#exchange = await this.#send(adapter, args, call);
    } catch (error) {
      if (!(error instanceof UnsendableValue)) throw error;
      return this.#invalid(call, [error.key], error.message);
    }
    if (!exchange) return this.#misrouted(call);
    if (this.#isAborted) exchange.abort();

    const early = await exchange.admission.catch((error: unknown) => {
      if (!this.#isAborted) throw error;
    });
    if (this.#isAborted) return failed(name, "aborted", "The call was aborted.");
    if (exchange.isMisrouted) return this.#misrouted(call);
    if (early && isClientError(early))
      return failed(name, "denied", `The call was denied: ${refusalText(early)}`);
    // A redirect in front of the guards leads to a sign-in page.
    if (early && early.status >= 300) throw new Error(`The route answered with status ${early.status}.`);
    if (exchange.context) Object.assign(this.data, await scope.for(requestOf(exchange.context)).data());
    this.#waitingWith = text;
    return undefined;
  }

  /** Finds the values of the parameters that have no decorator. Throws if one is missing. */
  bind(context: ToolContext): this {
    const { name } = this.found.tool.definition;
    this.#current().supplied = this.routed.supplied.map(
      (binding) => binding && bindParameters(name, [binding], {}, context)[0],
    );
    return this;
  }

  /** The values that the method will get, for which its pipes run once more. Absent if middleware has answered. */
  async parameters(): Promise<unknown[] | undefined> {
    const { context, supplied } = this.#current();
    if (!context) return undefined;
    const scope = this.access.scope.for(requestOf(context));
    const shared = await scope.enhancersOf<PipeTransform>("pipes", this.found);
    return Promise.all(
      this.found.parameters.map((parameter, index) =>
        this.routed.supplied[index] ? supplied[index] : scope.valueOf(parameter, this.found, context, shared),
      ),
    );
  }

  /** Lets the request go on, and gives the value of its response. */
  async run(signal: AbortSignal): Promise<unknown> {
    const exchange = this.#current();
    this.#waitingWith = undefined;
    const stopListening = onAbort(signal, () => exchange.abort());
    return valueOfReply(await exchange.run().finally(stopListening), exchange.thrown);
  }

  /** Ends a request that has not run. */
  end(): void {
    this.#stopListening?.();
    this.#exchange?.cancel();
  }

  #abort(): void {
    this.#isAborted = true;
    this.#exchange?.abort();
  }

  #current(): Exchange {
    if (!this.#exchange) throw new Error("The route's guards have not been asked.");
    return this.#exchange;
  }

  /** Gives nothing if the path is that of another route. */
  async #send(adapter: HttpServer, args: unknown, { options }: Call): Promise<Exchange | undefined> {
    const { route, input } = this.routed;
    const { caller } = this.access;
    await routerIsReady(adapter);
    const values = placeValues(input, args as Record<string, unknown>);
    const path = route.path.fill(values.params);
    if (isFixedRoute(adapter, route, path)) return undefined;
    const url = path + queryString(values.query, () => nestsQueries(adapter, route.verb, path));
    const body = values.body === undefined ? undefined : JSON.stringify(values.body);
    const headers = Object.entries({
      ...caller.headers,
      ...idempotencyKeys(caller, [route.verb, url, body]),
      ...options.injectTraceContext?.(),
      ...route.headers,
      // Node sends no length of its own with a DELETE or a GET.
      ...(body !== undefined && {
        "content-type": "application/json",
        "content-length": Buffer.byteLength(body),
      }),
    }).filter(([, value]) => value !== undefined);
    const outgoing: Outgoing = { verb: route.verb, url, headers: Object.fromEntries(headers), body };
    const params = Object.entries(values.params).flatMap(([name, value]) =>
      value === undefined || typeof value === "object" ? [] : [[name, asText(value)] as const],
    );
    const { owner, method } = this.found;
    const server = adapter.getHttpServer() as EventEmitter;
    return new Exchange(outgoing, { server, owner, method, params: Object.fromEntries(params) }, caller);
  }

  #misrouted(call: Call): ToolFailure {
    const { verb, path } = this.routed.route;
    const names = path.variables.map(({ name }) => name);
    if (names.length > 0)
      return this.#invalid(call, names, "makes the address of something else; nothing ran");
    const cause = new Error(
      `Another handler answers ${verb} ${path.text}, so \`${call.name}\` cannot be reached.`,
    );
    return unavailable(call.name, cause, call.options);
  }

  /** The failure for values of the path or the query, under the names that the model knows. */
  #invalid({ name, options, calledAs }: Call, wireNames: readonly string[], message: string): ToolFailure {
    const { fields } = this.routed.input;
    const issues = wireNames.map((wire) => ({
      path: [fields.find((field) => field.place !== "body" && field.name === wire)?.key ?? wire],
      message,
    }));
    return invalidArguments(name, { issues }, options, calledAs);
  }
}
