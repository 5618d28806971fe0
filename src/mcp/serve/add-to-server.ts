import type { McpServer } from "@modelcontextprotocol/server";
import { checkPolicy } from "../../call/check-policy.js";
import type { Policy } from "../../call/policy.js";
import { toToolBox, type ToolSource } from "../../toolbox/to-tool-box.js";
import { registerTools, type RegisteredTools } from "./register-tools.js";

/** The settings of `addToMcpServer`. */
export interface AddOptions extends Policy {
  /** What tools get as `context.data`. The default is the request's `authInfo`, if the SDK has one. */
  readonly data?: unknown;
}

// A server that is made per request never says that it is done, and a toolbox outlives thousands of them. So the
// server holds its tools, the toolbox holds them only weakly, and their collection ends the subscription.
const held = /* @__PURE__ */ new WeakMap<object, RegisteredTools[]>();
const subscriptions = /* @__PURE__ */ new FinalizationRegistry<() => void>((unsubscribe) => unsubscribe());

/** Apart from its caller, because closures of one function share their variables, the server among them. */
function weakListener(tools: WeakRef<RegisteredTools>): () => void {
  return () => tools.deref()?.update();
}

/**
 * Adds tools to an `McpServer` of the official SDK, beside its own, and follows changes to their list. It throws if
 * the server already has one of the names. Returns the function that takes them off again.
 */
export function addToMcpServer(
  // Described by shape, so that these declarations compile where only the client package is installed.
  server: { registerTool(name: string, config: never, callback: never): unknown },
  source: ToolSource,
  options: AddOptions = {},
): () => void {
  if (typeof server?.registerTool !== "function") {
    throw new TypeError(
      "addToMcpServer takes an McpServer from @modelcontextprotocol/server, then the tools.",
    );
  }
  checkPolicy(options, "addToMcpServer");
  const box = toToolBox(source);
  const tools = registerTools(
    server as McpServer,
    box,
    options,
    ({ http }) => options.data ?? http?.authInfo,
  );
  const unsubscribe = box.onChange?.(weakListener(new WeakRef(tools)));
  held.set(server, [...(held.get(server) ?? []), tools]);
  if (unsubscribe) subscriptions.register(tools, unsubscribe, tools);
  return () => {
    if (subscriptions.unregister(tools)) unsubscribe?.();
    tools.remove();
  };
}
