import type { McpServer, ServerContext } from "@modelcontextprotocol/server";
import { checkPolicy } from "../../call/check-policy.js";
import type { Policy } from "../../call/policy.js";
import type { ToolResult } from "../../call/tool-result.js";
import type { OwnBox } from "../../toolbox/own-box.js";
import type { ToolBox } from "../../toolbox/tool-box.js";
import { toOwnBox, type ToolSource } from "../../toolbox/to-tool-box.js";
import { contentOf } from "./content/content-of.js";
import { addHandlers } from "./content/handler.js";
import { listTools, toolTarget } from "./list-tools.js";
import { toCallResult } from "./output/to-call-result.js";
import { registerTools, type RegisteredTools } from "./register-tools.js";
import { runRequest, type Target } from "./run-request.js";

/** The settings of `addToMcpServer`. */
export interface AddOptions extends Policy {
  /** What tools get as `context.data`. The default is the request's `authInfo`, if the SDK has one. */
  readonly data?: unknown;
}

// A per-request server does not signal its end, and a toolbox outlives thousands of them. So the server holds its
// tools strongly and the toolbox holds them weakly, and garbage collection ends the subscription.
const held = /* @__PURE__ */ new WeakMap<object, RegisteredTools[]>();
const subscriptions = /* @__PURE__ */ new FinalizationRegistry<() => void>((unsubscribe) => unsubscribe());

/** A separate function, because a closure inside `addToMcpServer` would keep the server alive. */
function weakListener(tools: WeakRef<RegisteredTools>): () => void {
  return () => tools.deref()?.update();
}

/**
 * Adds tools, resources and prompts to an `McpServer` of the official SDK, beside its own, and follows changes to the
 * tools. It throws if the server already has a tool's name. Returns the function that removes them.
 */
export function addToMcpServer(
  // A structural type, so that these declarations compile where only the client package is installed.
  server: { registerTool(name: string, config: never, callback: never): unknown },
  source: ToolSource,
  options: AddOptions = {},
): () => void {
  if (typeof server?.registerTool !== "function") {
    throw new TypeError(
      "addToMcpServer takes an McpServer from @modelcontextprotocol/server, then the tools.",
    );
  }
  checkPolicy(options, "addToMcpServer", ["data"]);
  const box: OwnBox & ToolBox = toOwnBox(source);
  const mcp = server as McpServer;
  function run(target: Target, context: ServerContext): Promise<ToolResult> {
    const caller = { data: options.data ?? context.http?.authInfo };
    return runRequest({ server: mcp.server, context, caller, policy: options, target });
  }
  const { hasResources, hasPrompts, handlers } = contentOf({ box, run });
  // The SDK sets up its handlers, which ours stand in front of, for the first resource or prompt that it is given.
  if (hasResources) mcp.registerResource("toolcrib", "toolcrib:none", {}, () => ({ contents: [] })).remove();
  if (hasPrompts) mcp.registerPrompt("toolcrib:none", {}, () => ({ messages: [] })).remove();
  if ((hasResources || hasPrompts) && !mcp.isConnected())
    mcp.server.registerCapabilities({ completions: {} });
  const tools = registerTools(mcp, options, {
    list: () => listTools(box, options),
    call: async (tool, args, context) =>
      toCallResult(await run(toolTarget(box, tool, args), context), tool.output, options),
  });
  const removeHandlers = addHandlers(mcp.server, handlers, options);
  const unsubscribe = box.onChange?.(weakListener(new WeakRef(tools)));
  held.set(server, [...(held.get(server) ?? []), tools]);
  if (unsubscribe) subscriptions.register(tools, unsubscribe, tools);
  return () => {
    if (subscriptions.unregister(tools)) unsubscribe?.();
    tools.remove();
    removeHandlers();
  };
}
