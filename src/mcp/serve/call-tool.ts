import type { ServerContext } from "@modelcontextprotocol/server";
import { calledAs } from "../../call/call-options.js";
import { withPolicy } from "../../call/merge-policy.js";
import type { CallOptions, Policy } from "../../call/policy.js";
import type { ToolResult } from "../../call/tool-result.js";
import { renameKeys } from "../../dialects/property-names.js";
import type { Json } from "../../json/json.js";
import type { ToolBox } from "../../toolbox/tool-box.js";
import type { ListedTool } from "./list-tools.js";
import { progressSender } from "./progress.js";

const TRACE_KEYS = ["traceparent", "tracestate", "baggage"];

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
  // Not the JSON-RPC id, which other clients send too.
  const callId = crypto.randomUUID();
  const call = { signal: context.mcpReq.signal, callId, data, traceContext: traceContextOf(context) };
  return withPolicy(call, policy);
}

/** Calls a listed tool. Feedback for the model uses the name that the client knows. */
export async function callTool(
  box: ToolBox,
  { definition, wireName, ownNames }: ListedTool,
  args: unknown,
  context: ServerContext,
  options: CallOptions,
): Promise<ToolResult> {
  const progress = progressSender(context);
  const input = ownNames.size > 0 ? renameKeys(args as Json, ownNames) : args;
  const result = await box.call(
    definition.name,
    input,
    calledAs({ ...options, onProgress: progress?.report }, wireName),
  );
  progress?.flush();
  return result;
}
