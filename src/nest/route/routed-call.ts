// One call to a routed tool:
// validate → request → Nest's middleware and guards → (policy's middleware → approval) → interceptors → pipes → method
import type { EventEmitter } from "node:events";
import type { HttpServer, PipeTransform } from "@nestjs/common";
import type { HttpAdapterHost } from "@nestjs/core";
import { bindParameters } from "../../../decorators/bind-parameters.js";
import type { Binding } from "../../arguments/generated-format.js";
import { onAbort } from "../../call/abort.js";
import type { Call, ExecutableTool } from "../../call/call.js";
import { aborted, invalidArguments, unavailable } from "../../call/failures.js";
import { failed, type ToolFailure } from "../../call/tool-result.js";
import type { ToolContext } from "../../call/tool-settings.js";
import { canonicalText, isObject } from "../../json/json.js";
import type { NestMethod } from "../nest-method.js";
import { requestOf } from "../platform.js";
import type { RequestScope } from "../request-scope.js";
import { buildRequest } from "./build-request.js";
import type { Caller } from "./caller.js";
import { Exchange } from "./exchange.js";
import { variablesOf } from "./path-template.js";
import { isClientError, refusalText, valueOfReply } from "./read-reply.js";
import type { RouteInput } from "./route-input.js";
import type { Route } from "./route.js";
import { routerIsReady } from "./router.js";
import { UnsendableValue } from "./url-text.js";

const CALL = Symbol("routed call");

/** The call that has this `data`. */
export function routedCallOf(data: unknown): RoutedCall {
  const call = (data as { [CALL]?: RoutedCall } | undefined)?.[CALL];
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

/** A request that has passed the guards, and now belongs to one attempt at the call. */
export interface Attempt {
  /** The values that the method will get, for which its pipes run once more. Absent if middleware has answered. */
  parameters(): Promise<unknown[] | undefined>;
  /** Lets the request go on, and gives the value of its response. */
  run(signal: AbortSignal): Promise<unknown>;
}

/** The requests of one call. It has several if policy changes the arguments or tries again. */
export class RoutedCall {
  /** It gets `user` and `request` when the guards have found them. */
  readonly data: Record<string, unknown>;
  readonly #sent: Exchange[] = [];
  /** The requests that have passed the guards, by their arguments. */
  readonly #waiting = new Map<string, Exchange>();
  readonly #stopListening: (() => void) | undefined;

  constructor(
    private readonly found: NestMethod,
    private readonly routed: RoutedTool,
    private readonly access: RouteAccess,
    given: unknown,
    signal: AbortSignal | undefined,
  ) {
    this.#stopListening = signal && onAbort(signal, () => this.#sent.forEach((each) => each.abort()));
    this.data = Object.defineProperty({ ...(isObject(given) && given) }, CALL, { value: this });
  }

  /** Sends the request, and waits until its guards have answered. Gives the failure if it may not go on. */
  async admit(args: unknown, call: Call): Promise<ToolFailure | undefined> {
    const { name, options } = call;
    const text = canonicalText(args);
    if (this.#waiting.has(text)) return undefined;
    const exchange = await this.#send(args, call);
    if (!(exchange instanceof Exchange)) return exchange;
    const early = await exchange.admission.catch((error: unknown) => {
      if (!options.signal?.aborted) throw error;
    });
    if (options.signal?.aborted) return aborted(name, options.signal, call.hasStarted);
    if (exchange.isMisrouted) return this.#misrouted(call);
    if (early && isClientError(early))
      return failed(name, "denied", `The call was denied: ${refusalText(early)}`);
    // A redirect in front of the guards leads to a sign-in page.
    if (early && early.status >= 300) throw new Error(`The route answered with status ${early.status}.`);
    if (exchange.context)
      Object.assign(this.data, await this.access.scope.for(requestOf(exchange.context)).data());
    this.#waiting.set(text, exchange);
    return undefined;
  }

  /** Takes the request that waits with these arguments. Throws if a parameter without a decorator has no value. */
  bind(args: unknown, context: ToolContext): Attempt {
    const text = canonicalText(args);
    const exchange = this.#waiting.get(text);
    if (!exchange) throw new Error("The route's guards have not seen this attempt at the call.");
    this.#waiting.delete(text);
    const { name } = this.found.tool.definition;
    exchange.supplied = this.routed.supplied.map(
      (binding) => binding && bindParameters(name, [binding], {}, context)[0],
    );
    return {
      parameters: () => this.#parametersOf(exchange),
      async run(signal) {
        const stopListening = onAbort(signal, () => exchange.abort());
        return valueOfReply(await exchange.run().finally(stopListening), exchange.thrown);
      },
    };
  }

  /** Ends the requests that have not run. */
  end(): void {
    this.#stopListening?.();
    for (const exchange of this.#sent) exchange.cancel();
  }

  async #send(args: unknown, call: Call): Promise<Exchange | ToolFailure> {
    const { name, options } = call;
    const { http, caller } = this.access;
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
    await routerIsReady(adapter);
    if (options.signal?.aborted) return aborted(name, options.signal, call.hasStarted);
    let request;
    try {
      const trace = options.injectTraceContext?.();
      request = buildRequest(this.routed, args as Record<string, unknown>, { adapter, caller, trace });
    } catch (error) {
      if (!(error instanceof UnsendableValue)) throw error;
      return this.#invalid(call, [error.key], error.message);
    }
    if (!request) return this.#misrouted(call);
    const { owner, method } = this.found;
    const server = adapter.getHttpServer() as EventEmitter;
    const exchange = new Exchange(
      request.outgoing,
      { server, owner, method, params: request.params },
      caller,
    );
    this.#sent.push(exchange);
    return exchange;
  }

  async #parametersOf({ context, supplied }: Exchange): Promise<unknown[] | undefined> {
    if (!context) return undefined;
    const scope = this.access.scope.for(requestOf(context));
    const shared = await scope.enhancersOf<PipeTransform>("pipes", this.found);
    return Promise.all(
      this.found.parameters.map(async (parameter, index) =>
        this.routed.supplied[index] ? supplied[index] : scope.valueOf(parameter, this.found, context, shared),
      ),
    );
  }

  #misrouted(call: Call): ToolFailure {
    const { verb, paths } = this.routed.route;
    const names = variablesOf(paths).map(({ name }) => name);
    if (names.length > 0)
      return this.#invalid(call, names, "makes the address of something else; nothing ran");
    const cause = new Error(
      `Another handler answers ${verb} ${paths[0]?.text}, so \`${call.name}\` cannot be reached.`,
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
