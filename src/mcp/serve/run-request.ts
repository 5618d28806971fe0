import type { Server, ServerContext } from "@modelcontextprotocol/server";
import type { CallStart, LevelPolicy } from "../../call/call.js";
import type { CallOptions, Policy } from "../../call/policy.js";
import type { ToolResult } from "../../call/tool-result.js";
import { uniqueId } from "../../call/unique-id.js";
import type { OwnBox } from "../../toolbox/own-box.js";
import type { Caller } from "./caller.js";
import { progressSender } from "./progress.js";

const TRACE_KEYS = ["traceparent", "tracestate", "baggage"];

/** What a request asks for: a tool, a resource, a prompt or a completion. */
export interface Target extends Pick<CallStart, "name" | "input"> {
  readonly box: OwnBox;
  /** The name that the client knows it by. */
  readonly calledAs: string;
  readonly uri?: string;
  /** Replaces the default of `maxResultChars`. */
  readonly defaultMaxChars?: number;
}

/** One request that runs a call. */
export interface CallRequest {
  readonly server: Server;
  readonly context: ServerContext;
  readonly caller: Omit<Caller, "box">;
  /** The server's policy. */
  readonly policy: Policy;
  readonly target: Target;
}

/** What differs between the attempts at one call. */
export type Attempt = Pick<CallStart, "id" | "answer"> & Pick<CallOptions, "signal" | "approve">;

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

/** A level that adds OpenTelemetry's attributes for MCP to the call's span. */
function annotatingLevel({ server, context: { mcpReq, http }, target }: CallRequest): LevelPolicy {
  const header = (name: string): string | undefined => http?.req?.headers.get(name) ?? undefined;
  return {
    around({ settings, isInner }, next) {
      if (isInner) return next();
      settings.annotateTrace?.({
        "mcp.method.name": mcpReq.method,
        "mcp.protocol.version": server.getNegotiatedProtocolVersion() ?? header("mcp-protocol-version"),
        "mcp.session.id": header("mcp-session-id"),
        "mcp.resource.uri": target.uri,
        "jsonrpc.request.id": String(mcpReq.id),
        "network.transport": http ? "tcp" : "pipe",
      });
      return next();
    },
  };
}

/** The policies above a caller's box, the outermost first. */
export function policiesOf(caller: Pick<Caller, "policy">, serverPolicy: Policy): Policy[] {
  return caller.policy ? [caller.policy, serverPolicy] : [serverPolicy];
}

/** Runs the call that a request asks for, under the caller's policy and the server's. */
export async function runRequest(request: CallRequest, attempt: Attempt = {}): Promise<ToolResult> {
  const { context, caller, policy, target } = request;
  const { box, name, input, calledAs, defaultMaxChars } = target;
  // Not the JSON-RPC id, which other clients send too.
  const { id = uniqueId(), answer, signal = context.mcpReq.signal, approve } = attempt;
  const policies = policiesOf(caller, policy);
  const all = [...policies, ...(box.resolveTool(name)?.levels.map((level) => level.policy) ?? [])];
  if (all.some(({ annotateTrace }) => annotateTrace)) policies.unshift(annotatingLevel(request));
  const progress = progressSender(context);
  const options: CallOptions = {
    signal,
    approve,
    callId: id,
    data: caller.data,
    traceContext: traceContextOf(context),
    onProgress: progress?.report,
    maxResultChars: all.some(({ maxResultChars }) => maxResultChars) ? undefined : defaultMaxChars,
  };
  const { credentials } = caller;
  const result = await box.start({ name, input, calledAs, options, policies, credentials, answer });
  progress?.flush();
  return result;
}
