import type { Client } from "@modelcontextprotocol/client";
import { timeoutOf } from "../../call/call-options.js";
import { aborted } from "../../call/failures.js";
import type { CallOptions } from "../../call/policy.js";
import type { ToolDefinition } from "../../call/tool-definition.js";
import { messageOf } from "../../call/tool-error.js";
import { failed, type ToolResult } from "../../call/tool-result.js";
import { reportMismatch } from "../output-schema.js";
import { reportFault } from "../report-fault.js";
import { MAX_DELAY_MS } from "../wait.js";
import { answeredCode, explain, whatHappened } from "./explain.js";
import { fromCallResult } from "./from-call-result.js";
import type { Link } from "./link.js";

const SILENCE_MS = 60_000;
const INVALID_PARAMS = -32602;

/** A connected client. */
export interface Connection {
  readonly client: Client;
  readonly link: Link;
  /** Whether `close()` was called. */
  isClosed: boolean;
}

function failureOf(
  { link, isClosed }: Connection,
  name: string,
  error: unknown,
  options: CallOptions,
): ToolResult {
  // The SDK reports an abort as a timeout.
  if (options.signal?.aborted) return aborted(name, options.signal);
  if (isClosed) return failed(name, "execution", "The connection to the MCP server is closed");
  if (answeredCode(error) === INVALID_PARAMS)
    return failed(name, "invalid-arguments", link.redact(messageOf(error)));
  if ((error as { code?: unknown } | undefined)?.code === "REQUEST_TIMEOUT") {
    const what = `sent neither an answer nor progress for ${SILENCE_MS / 1000} s`;
    const cause = explain(link, undefined, `${what}. To wait longer, set timeoutMs`);
    const message = `The MCP server ${what}; its work may still have happened, so check before you repeat it.`;
    return reportFault(options, name, "timeout", message, cause);
  }
  const cause = explain(link, error);
  const message = options.exposeErrors ? cause.message : `The MCP server ${whatHappened(link, error)}`;
  return reportFault(options, name, "execution", message, cause);
}

/** Sends a call that has passed the dispatcher. */
export async function callRemote(
  connection: Connection,
  { name, parameters, output }: ToolDefinition,
  args: Record<string, unknown>,
  options: CallOptions,
): Promise<ToolResult> {
  const { client, link } = connection;
  // The dispatcher enforces any timeout that is set, through the signal. Without one, silence must still end.
  const isTimed = options.timeoutMs !== undefined || timeoutOf(options) !== Infinity;
  try {
    const answer = await client.callTool(
      { name, arguments: args },
      {
        signal: options.signal,
        timeout: isTimed ? MAX_DELAY_MS : SILENCE_MS,
        resetTimeoutOnProgress: true,
        onprogress: (progress) => options.onProgress?.(progress),
        // Without its output schema, because the SDK would throw away a result that misses it.
        toolDefinition: { name, inputSchema: { ...parameters, type: "object" } },
      },
    );
    const result = fromCallResult(name, answer, link.redact);
    if (result.ok && output) reportMismatch(name, answer.structuredContent, output, options);
    return result;
  } catch (error) {
    return failureOf(connection, name, error, options);
  }
}
