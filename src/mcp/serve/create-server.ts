import type * as Sdk from "@modelcontextprotocol/server";
import { debugLog } from "../../call/debug-log.js";
import { failed, type ToolResult } from "../../call/tool-result.js";
import { isObject } from "../../json/json.js";
import { factsOf, notFound } from "../../toolbox/own-box.js";
import type { Approvals } from "./approval/approvals.js";
import { callAskingUser } from "./approval/ask-user.js";
import type { Caller } from "./caller.js";
import { contentOf } from "./content/content-of.js";
import { addHandlers, withQuestions } from "./content/handler.js";
import type { Subscriptions } from "./content/subscriptions.js";
import { listTools, toolTarget } from "./list-tools.js";
import type { ServeOptions } from "./options.js";
import { toCallResult } from "./output/to-call-result.js";
import { registerTools, type RegisteredTools, type ToolProvider } from "./register-tools.js";
import { runRequest, type Target } from "./run-request.js";
import type { RunningCalls } from "./running-calls.js";

/** What all the connections and requests of one endpoint share. */
export interface Endpoint {
  readonly sdk: typeof Sdk;
  readonly options: ServeOptions;
  readonly running: RunningCalls;
  readonly subscriptions: Subscriptions;
  /** Present if the `askUser` option is set. */
  readonly approvals: Approvals | undefined;
}

/**
 * An SDK server for one connection or one HTTP request. It registers only the tools that `list` returns, and with
 * `toolsOnly` it does not look for resources and prompts.
 */
export function createServer(
  { sdk, options, running, approvals, subscriptions }: Endpoint,
  caller: Caller,
  list: ToolProvider["list"],
  toolsOnly = false,
): { server: Sdk.McpServer; tools: RegisteredTools } {
  const { box } = caller;
  const { name = "toolcrib", version = "0.0.0", instructions = box.description } = options;
  const { hasResources, hasPrompts, handlers = {} } = toolsOnly ? {} : contentOf({ box, run });
  const listChanged = !factsOf(box).isFixed;
  const server = new sdk.McpServer(
    { name, version },
    {
      instructions,
      extensions: options.extensions as Sdk.ServerExtension[] | undefined,
      capabilities: {
        tools: { listChanged },
        ...(hasResources && { resources: { listChanged, subscribe: true } }),
        ...(hasPrompts && { prompts: { listChanged } }),
        ...((hasResources || hasPrompts) && { completions: {} }),
      },
      debouncedNotificationMethods: ["notifications/tools/list_changed"],
      ...approvals?.serverOptions(caller),
    },
  );
  /** Arguments that are not an object, by the signal of their request. */
  const rawArguments = new WeakMap<AbortSignal, unknown>();

  async function run(
    target: Target,
    context: Sdk.ServerContext,
  ): Promise<ToolResult | Sdk.InputRequiredResult> {
    if (running.isDraining)
      return failed(target.calledAs, "aborted", "The server is shutting down, so nothing ran.");
    const request = { server: server.server, context, caller, policy: options, target };
    return running.run(context.mcpReq.signal, (signal) =>
      // A completion has no way to ask.
      approvals && context.mcpReq.method !== "completion/complete"
        ? callAskingUser(approvals, request, signal)
        : runRequest(request, { signal }),
    );
  }

  const call: ToolProvider["call"] = async (tool, parsed, context) => {
    const { signal } = context.mcpReq;
    const args = rawArguments.has(signal) ? rawArguments.get(signal) : parsed;
    const outcome = await run(toolTarget(box, tool, args), context);
    return sdk.isInputRequiredResult(outcome) ? outcome : toCallResult(outcome, tool.output, options);
  };
  const tools = registerTools(server, options, { list, call });
  if (hasResources) addHandlers(server.server, subscriptions.handlers(caller, options), options);
  addHandlers(server.server, approvals ? withQuestions(server.server, handlers, options) : handlers, options);

  // A hand-written toolbox may change its list without calling `onChange` listeners.
  server.server.use("tools/list", (request, context, next) => {
    tools.update();
    return next(request, context);
  });
  server.server.use("tools/call", (request, context, next) => {
    const { name, arguments: args, ...rest } = request.params ?? {};
    if (typeof name === "string" && !tools.has(name)) {
      // An extension may have added the tool.
      return next(request, context).catch((error: unknown) => {
        const { InvalidParams } = sdk.ProtocolErrorCode;
        if (!(error instanceof sdk.ProtocolError && error.code === InvalidParams)) throw error;
        throw new sdk.ProtocolError(
          InvalidParams,
          debugLog(notFound(name, listTools(box, options).keys())).text,
        );
      });
    }
    if (args === undefined || isObject(args)) return next(request, context);
    // Some clients pass on a model's `null` or JSON text. The SDK would refuse what the dispatcher can repair.
    rawArguments.set(context.mcpReq.signal, args);
    return next({ ...request, params: { ...rest, name } }, context);
  });
  return { server, tools };
}
