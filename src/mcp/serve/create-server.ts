import type * as Sdk from "@modelcontextprotocol/server";
import { isObject } from "../../json/json.js";
import { notFoundText } from "../../arguments/feedback/not-found-text.js";
import { factsOf } from "../../toolbox/own-box.js";
import type { ToolBox } from "../../toolbox/tool-box.js";
import type { ServeOptions } from "./options.js";
import { registerTools, type RegisteredTools } from "./register-tools.js";

/** A server for one connection or one request, that has just the tools of `box`. */
export function createServer(
  sdk: typeof Sdk,
  box: ToolBox,
  options: ServeOptions,
  data: unknown,
): { server: Sdk.McpServer; tools: RegisteredTools } {
  const { name = "toolcrib", version = "0.0.0", instructions } = options;
  const server = new sdk.McpServer(
    { name, version },
    {
      instructions,
      capabilities: { tools: { listChanged: !factsOf(box).isFixed } },
      debouncedNotificationMethods: ["notifications/tools/list_changed"],
    },
  );
  const tools = registerTools(server, box, options, () => data);
  // A toolbox written by hand may change its list without a word.
  server.server.use("tools/list", (request, context, next) => {
    tools.update();
    return next(request, context);
  });
  server.server.use("tools/call", (request, context, next) => {
    const { name, arguments: args, ...rest } = request.params ?? {};
    if (typeof name === "string" && !tools.names().includes(name)) {
      throw new sdk.ProtocolError(sdk.ProtocolErrorCode.InvalidParams, notFoundText(name, tools.names()));
    }
    if (args === undefined || isObject(args)) return next(request, context);
    // Some clients pass on a model's `null` or JSON text. The SDK would refuse what the dispatcher can repair.
    tools.rawArguments.set(context.mcpReq.signal, args);
    return next({ ...request, params: { ...rest, name } }, context);
  });
  return { server, tools };
}
