// One request to a tool's route. It waits between the route's guards and its interceptors, while policy decides.
import type { EventEmitter } from "node:events";
import type { IncomingMessage } from "node:http";
import {
  HttpStatus,
  NotFoundException,
  type CallHandler,
  type ExecutionContext,
  type Type,
} from "@nestjs/common";
import { NEVER, of, tap, type Observable } from "rxjs";
import { LLMError } from "../../call/llm-error.js";
import { requestOf, responseOf } from "../platform.js";
import { carry, type Caller } from "./caller.js";
import { receiverOf, send, type Connection, type Outgoing, type Receiver } from "./in-process.js";
import type { Reply } from "./reply-reader.js";

/** The metadata that names a tool's method. Tracers wrap a handler, and copy its metadata. */
export const TOOL_METHOD = "toolcrib:method";

/** The handler that a request is meant for, and the values that it should find in the path. */
export interface Target {
  readonly server: EventEmitter;
  readonly owner: Type;
  readonly method: string;
  readonly params: Readonly<Record<string, string>>;
}

/** The exchange that a request belongs to, if a tool sent it. */
export function exchangeOf(context: ExecutionContext): Exchange | undefined {
  const receiver = context.getType() === "http" && receiverOf(requestOf(context).socket);
  return receiver instanceof Exchange ? receiver : undefined;
}

function isAnswered(context: ExecutionContext): boolean {
  const response = responseOf(context);
  return (response.raw ?? response).headersSent;
}

/** A request to a route, from the moment that it is sent. */
export class Exchange implements Receiver {
  /** Settles when the guards have let the request pass, or with the response if that came first. */
  readonly admission: Promise<Reply | undefined>;
  /** Set once the guards have let it pass. */
  context: ExecutionContext | undefined;
  /** Whether the router chose another handler, or read other values from the path. */
  isMisrouted = false;
  /** What an interceptor, a pipe or the method threw. */
  thrown: unknown;
  /** The values of the parameters that have no decorator, by position. */
  supplied: readonly unknown[] = [];
  readonly #connection: Connection;
  readonly #verdict: Promise<boolean>;
  #admit!: (reply: undefined) => void;
  #decide!: (mayRun: boolean) => void;

  constructor(
    outgoing: Outgoing,
    private readonly target: Target,
    private readonly caller: Caller,
  ) {
    this.#verdict = new Promise((resolve) => (this.#decide = resolve));
    this.#connection = send(outgoing, caller.socket, this);
    this.admission = new Promise((resolve, reject) => {
      this.#admit = resolve;
      this.#connection.reply.then(resolve, reject);
    });
  }

  receive(request: IncomingMessage): EventEmitter {
    const { properties } = this.caller;
    carry(request, properties);
    for (const [key, value] of Object.entries(properties))
      if (!(key in request)) Reflect.set(request, key, value);
    return this.target.server;
  }

  /** Lets the request go on to its handler. */
  async run(): Promise<Reply> {
    // Timeout middleware may have answered while an approver was asked.
    if (this.context && isAnswered(this.context))
      throw new LLMError("The request timed out before the tool ran. Nothing ran.");
    this.#decide(true);
    return this.#connection.reply;
  }

  /** Keeps the handler from running, unless it has started. */
  cancel(): void {
    this.#decide(false);
  }

  /** Hangs up, which a running handler can notice. */
  abort(): void {
    this.cancel();
    this.#connection.close();
  }

  /** Runs before the application's guards. Throws unless the request has reached the tool's own handler. */
  check(context: ExecutionContext): void {
    const { owner, method, params } = this.target;
    const request = requestOf(context);
    this.isMisrouted =
      context.getClass() !== owner ||
      Reflect.getMetadata(TOOL_METHOD, context.getHandler()) !== method ||
      Object.entries(params).some(
        ([name, text]) =>
          name in (request.params ?? {}) && [request.params?.[name]].flat().join("/") !== text,
      );
    if (this.isMisrouted) throw new NotFoundException();
    // Fastify's guards get another object than its middleware.
    for (const [key, value] of Object.entries(this.caller.properties))
      if (request.raw && Reflect.get(request, key) == null)
        Reflect.set(request, key, Reflect.get(request.raw, key) ?? value);
  }

  /** Runs before the application's interceptors, and waits for `run` or `cancel`. */
  async hold(context: ExecutionContext, next: CallHandler): Promise<Observable<unknown>> {
    this.context = context;
    this.#admit(undefined);
    if (await this.#verdict) return next.handle().pipe(tap({ error: (error) => (this.thrown = error) }));
    if (isAnswered(context)) return NEVER;
    // In an access log, this is neither a failure nor a change.
    responseOf(context).status(HttpStatus.NOT_MODIFIED);
    return of(undefined);
  }
}
