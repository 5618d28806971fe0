import { aborted } from "../../call/failures.js";
import type { CallOptions } from "../../call/policy.js";
import { messageOf } from "../../call/tool-error.js";
import { failed, type ToolResult } from "../../call/tool-result.js";
import { notFound } from "../../toolbox/own-box.js";
import { reportMismatch } from "../output-schema.js";
import { reportFault } from "../report-fault.js";
import { waitAtMost } from "../wait.js";
import { isLost, type Connection } from "./connection.js";
import { answeredCode, diagnose, explain, isSessionExpired } from "./explain.js";
import { fromCallResult } from "./from-call-result.js";
import type { Link } from "./link.js";
import type { RemoteServer } from "./remote-server.js";
import { sendCall, SILENCE_MS } from "./send-call.js";

const INVALID_PARAMS = -32602;
const CLOSED = "The connection to the MCP server is closed";
const MAY_HAVE_RUN = "its work may still have happened, so check before you repeat it.";
/** How long a result waits for a list change that its call caused, so that the model's next turn has the new tools. */
const NEW_LIST_MS = 1000;

function failureOf(
  link: Link,
  name: string,
  error: unknown,
  options: CallOptions,
  mayHaveRun: boolean,
): ToolResult {
  if (answeredCode(error) === INVALID_PARAMS)
    return failed(name, "invalid-arguments", link.redact(messageOf(error)));
  if ((error as { code?: unknown } | undefined)?.code === "REQUEST_TIMEOUT") {
    const what = `sent neither an answer nor progress for ${SILENCE_MS / 1000} s`;
    const cause = explain(link, undefined, { what: `${what}. To wait longer, set timeoutMs` });
    return reportFault(options, name, "timeout", `The MCP server ${what}; ${MAY_HAVE_RUN}`, cause);
  }
  const cause = explain(link, error);
  const message = options.exposeErrors ? cause.message : `The MCP server ${diagnose(link, error).what}`;
  return reportFault(options, name, "execution", mayHaveRun ? `${message}; ${MAY_HAVE_RUN}` : message, cause);
}

/**
 * Sends a call that has passed the dispatcher. It is sent once more only if the server refused its session, so that
 * it did not run, or if the connection broke and the tool is read-only or idempotent.
 */
export async function callRemote(
  server: RemoteServer,
  name: string,
  args: Record<string, unknown>,
  options: CallOptions,
): Promise<ToolResult> {
  const { meta, onResultMeta, reconnect } = server.options;
  const call = { name, args, callId: options.callId, data: options.data };
  const _meta = {
    ...(options.injectTraceContext?.() ?? options.traceContext),
    ...(typeof meta === "function" ? meta(call) : meta),
  };

  for (let isLastAttempt = reconnect === false; ; isLastAttempt = true) {
    let connection: Connection;
    try {
      connection = await server.connection();
    } catch (cause) {
      if (server.isClosed) return failed(name, "execution", CLOSED);
      const detail = options.exposeErrors ? `: ${messageOf(cause)}` : "";
      return reportFault(options, name, "execution", `The MCP server is unavailable${detail}`, cause);
    }
    if (server.isClosed) return failed(name, "execution", CLOSED);
    // The list may have changed while the call waited for approval or for a new connection.
    const definition = server.definition(name);
    if (!definition)
      return notFound(
        name,
        server.definitions.map((tool) => tool.name),
      );
    const { link } = connection;
    const wasLost = isLost(connection);
    let answer;
    try {
      answer = await sendCall(connection, definition, { arguments: args, _meta }, options);
    } catch (error) {
      // The SDK reports an abort as a timeout.
      if (options.signal?.aborted) return aborted(name, options.signal);
      if (server.isClosed) return failed(name, "execution", `${CLOSED}; ${MAY_HAVE_RUN}`);
      const isExpired = isSessionExpired(link, error);
      connection.isExpired ||= isExpired;
      const mayHaveRun = !wasLost && diagnose(link, error).mayHaveRun === true;
      const { readOnly, idempotent } = definition.annotations ?? {};
      if (!isLastAttempt && (isExpired || (mayHaveRun && (readOnly || idempotent)))) continue;
      return failureOf(link, name, error, options, mayHaveRun);
    }

    const result = fromCallResult(name, answer, link.redact);
    if (result.ok && definition.output)
      reportMismatch(name, answer.structuredContent, definition.output, options);
    try {
      if (answer._meta) onResultMeta?.(answer._meta, call);
    } catch (cause) {
      reportFault(options, name, "execution", "onResultMeta failed", cause);
    }
    await waitAtMost(NEW_LIST_MS, connection.list.settled);
    return result;
  }
}
