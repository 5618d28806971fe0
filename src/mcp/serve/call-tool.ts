import type { ServerContext } from "@modelcontextprotocol/server";
import { calledAs } from "../../call/call-options.js";
import { withPolicy } from "../../call/merge-policy.js";
import type { CallOptions, Policy, Progress } from "../../call/policy.js";
import type { ToolResult } from "../../call/tool-result.js";
import type { ToolBox } from "../../toolbox/tool-box.js";
import type { ListedTool } from "./list-tools.js";

const TRACE_KEYS = ["traceparent", "tracestate", "baggage"];

/** Sends progress, if the client asked for it. MCP requires each value to be above the last. */
function progressSender({ mcpReq }: ServerContext): ((progress: Progress) => void) | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let last = -Infinity;
  return ({ progress, total, message }) => {
    if (!Number.isFinite(progress) || progress <= last) return;
    last = progress;
    const params = { progressToken, progress, total: Number.isFinite(total) ? total : undefined, message };
    // It fails only if the client has disconnected, and then the call is aborted.
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  };
}

/** The W3C trace context in `_meta`, or else in the HTTP headers. The two may be of different traces, so never both. */
function traceContextOf({ mcpReq, http }: ServerContext): Record<string, string> | undefined {
  const read = (valueOf: (key: string) => unknown): Record<string, string> | undefined => {
    const entries = TRACE_KEYS.flatMap((key) => {
      const value = valueOf(key);
      return typeof value === "string" ? [[key, value] as const] : [];
    });
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  };
  const inMeta = read((key) => mcpReq._meta?.[key]);
  if (inMeta?.traceparent) return inMeta;
  const inHeaders = read((key) => http?.req?.headers.get(key));
  return inHeaders ? { ...inHeaders, ...inMeta } : inMeta;
}

/** The options of the call that an MCP request asks for. */
export function callOptions(context: ServerContext, policy: Policy, data: unknown): CallOptions {
  const { id, signal } = context.mcpReq;
  const traceContext = traceContextOf(context);
  const call = { signal, callId: String(id), data, onProgress: progressSender(context), traceContext };
  return withPolicy(call, policy);
}

/** Calls a listed tool. Feedback for the model uses the name that the client knows. */
export function callTool(
  box: ToolBox,
  tool: ListedTool,
  args: unknown,
  options: CallOptions,
): Promise<ToolResult> {
  return box.call(tool.definition.name, args, calledAs(options, tool.wireName));
}
