import type { CallToolResult } from "@modelcontextprotocol/client";
import { MAX_DELAY_MS, onAbort } from "../../call/abort.js";
import type { CallOptions } from "../../call/policy.js";
import type { ToolDefinition } from "../../call/tool-definition.js";
import type { Connection } from "./connection.js";

/** If no policy sets a timeout, a call fails after this long without a result or progress. */
export const SILENCE_MS = 60_000;

/** Sends one `tools/call` request. Rejects with the SDK's error, whose code after silence is `REQUEST_TIMEOUT`. */
export async function sendCall(
  connection: Connection,
  { name, parameters }: ToolDefinition,
  params: { arguments: Record<string, unknown>; _meta?: Record<string, unknown> },
  options: CallOptions,
): Promise<CallToolResult> {
  const { signal } = options;
  signal?.throwIfAborted();
  const controller = new AbortController();
  const stopListening = signal && onAbort(signal, () => controller.abort(signal.reason));
  // The dispatcher enforces a timeout through the signal. The SDK's own timer would count the user's time to answer.
  const hasTimeout = options.timeoutMs !== undefined;
  let silence: ReturnType<typeof setTimeout> | undefined;
  function restartSilence(wasAsking = false): void {
    clearTimeout(silence);
    if (hasTimeout) return;
    silence = setTimeout(() => {
      const isAsking = connection.openQuestions > 0;
      if (isAsking || wasAsking) restartSilence(isAsking);
      else controller.abort();
    }, SILENCE_MS);
  }

  const { client, link } = connection;
  options.annotateTrace?.({
    "mcp.method.name": "tools/call",
    "mcp.protocol.version": client.getNegotiatedProtocolVersion(),
    "mcp.session.id": link.transport.sessionId,
    "network.transport": "pid" in link.transport ? "pipe" : "tcp",
  });
  restartSilence();
  const answer = client.callTool(
    { name, ...params },
    {
      signal: controller.signal,
      timeout: MAX_DELAY_MS,
      onprogress(progress) {
        restartSilence();
        options.onProgress?.(progress);
      },
      // Without its output schema, because the SDK would discard a result that does not match it.
      toolDefinition: { name, inputSchema: { ...parameters, type: "object" } },
    },
  );
  connection.calls.add(answer);
  try {
    return await answer;
  } finally {
    connection.calls.delete(answer);
    clearTimeout(silence);
    stopListening?.();
  }
}
