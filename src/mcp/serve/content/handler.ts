import type {
  GetPromptResult,
  InputRequiredResult,
  ReadResourceResult,
  Server,
  ServerContext,
} from "@modelcontextprotocol/server";
import { failureFromError } from "../../../call/failures.js";
import type { Policy } from "../../../call/policy.js";
import type { ToolResult } from "../../../call/tool-result.js";
import type { OwnBox } from "../../../toolbox/own-box.js";
import type { Target } from "../run-request.js";
import { RequestError } from "./request-error.js";

/** The resources and prompts that one server offers, and the way to run them. */
export interface ContentProvider {
  readonly box: OwnBox;
  run(target: Target, context: ServerContext): Promise<ToolResult | InputRequiredResult>;
}

/** The result of a request. */
export type Result = Record<string, unknown>;

/** Answers a request. `next` leaves it to what the SDK's server has registered itself. */
export type Handler = (
  params: Record<string, unknown>,
  context: ServerContext,
  next: () => Promise<Result>,
) => Promise<Result>;

/** Keeps the message of an unexpected error from the client, to whom the SDK would send it. */
function masked(method: string, handler: Handler, policy: Policy): Handler {
  return async (params, context, next) => {
    let theirs: Promise<Result> | undefined;
    try {
      return await handler(params, context, () => (theirs = next()));
    } catch (error) {
      if (error instanceof RequestError) throw error;
      await theirs;
      throw RequestError.of(failureFromError(method, error, policy));
    }
  };
}

/** Puts handlers in front of those that a server has. Returns the function that removes them. */
export function addHandlers(server: Server, handlers: Record<string, Handler>, policy: Policy): () => void {
  const removers = Object.entries(handlers).map(([method, handler]) =>
    server.use(method, (request, context, next) =>
      masked(method, handler, policy)(request.params ?? {}, context, () => next(request, context)),
    ),
  );
  return () => removers.forEach((remove) => remove());
}

/**
 * The SDK verifies an answer, and asks a legacy stdio client, only for a method's own handler. So this makes those
 * that may ask the user the server's own, and gives the rest.
 */
export function withQuestions(
  server: Server,
  handlers: Record<string, Handler>,
  policy: Policy,
): Record<string, Handler> {
  const { "resources/read": read, "prompts/get": get, ...rest } = handlers;
  if (read) {
    server.setRequestHandler("resources/read", ({ params }, context) => {
      const unknown = (): Promise<never> => Promise.reject(RequestError.notFound(params.uri));
      return masked("resources/read", read, policy)(params, context, unknown) as Promise<ReadResourceResult>;
    });
  }
  if (get) {
    server.setRequestHandler("prompts/get", ({ params }, context) => {
      const unknown = (): Promise<never> =>
        Promise.reject(new RequestError(`Prompt ${params.name} not found`));
      return masked("prompts/get", get, policy)(params, context, unknown) as Promise<GetPromptResult>;
    });
  }
  return rest;
}
