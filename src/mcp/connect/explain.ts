import { CONNECTION_LOST } from "./http-link.js";
import type { Link } from "./link.js";

const MAX_REASON_CHARS = 1000;

interface Failure {
  readonly message?: unknown;
  readonly code?: unknown;
  readonly status?: unknown;
  readonly cause?: unknown;
}

/** `error` and its causes, outermost first. */
function chain(error: unknown): Failure[] {
  const failures: Failure[] = [];
  for (
    let next = error as Failure | undefined;
    next && !failures.includes(next);
    next = next.cause as Failure
  ) {
    failures.push(next);
  }
  return failures;
}

/** The code of the JSON-RPC error that the server answered with, if that is what `error` is. */
export function answeredCode(error: unknown): number | undefined {
  const { code, name } = (error ?? {}) as { code?: unknown; name?: unknown };
  // A DOMException has a number for a code too.
  return typeof code === "number" && code !== CONNECTION_LOST && name === "ProtocolError" ? code : undefined;
}

/** What happened, to follow "the server". It holds nothing that the server wrote, so a model may read it. */
export function whatHappened(link: Link, error: unknown): string {
  const failures = chain(error);
  const status = failures.find(({ status }) => typeof status === "number")?.status;
  const codes = failures.map(({ code }) => String(code));
  const system = codes.find((code) => /^E(AI_)?[A-Z]+$/.test(code));
  const started = !/^spawn /.test(String(failures[0]?.message));
  const ending = link.ending();
  if (ending !== undefined) return ending;
  if (!started) return system === "ENOENT" ? "was not found" : `could not be started (${system})`;
  if (status === 401 || status === 403) return `refused access (HTTP ${status})`;
  if (status !== undefined) return `answered with HTTP ${String(status)}`;
  if (codes.includes("REQUEST_TIMEOUT")) return "did not answer in time";
  if (system !== undefined) return `could not be reached (${system})`;
  if (answeredCode(error) !== undefined) return "answered with an error";
  const lost = ["CONNECTION_CLOSED", "NOT_CONNECTED", "UND_ERR_SOCKET", String(CONNECTION_LOST)];
  return codes.some((code) => lost.includes(code)) ? "closed the connection" : "gave no usable answer";
}

/**
 * An error for the developer, with all that is known and no secret. It has no `cause`, because the SDK's errors
 * keep the body of the response, in which a server may have quoted our headers.
 */
export function explain(link: Link, error: unknown, what = whatHappened(link, error)): Error {
  const lines = [`The MCP server ${link.label} ${what}.`];
  const messages = chain(error).flatMap(({ message }) =>
    typeof message === "string" && message ? [message] : [],
  );
  const reason = messages.reduce(
    (text, message) => (text.includes(message) ? text : `${text}: ${message}`),
    messages[0] ?? "",
  );
  if (reason && link.ending() === undefined) {
    lines.push(
      link
        .redact(reason)
        .replace(/\p{Cc}+/gu, " ")
        .slice(0, MAX_REASON_CHARS),
    );
  }
  if (what === "was not found")
    lines.push("Give the program alone as command, on PATH or by its path, and the rest as args.");
  if (what.startsWith("refused access")) lines.push("Check the credentials in headers.");
  if (link.stderr()) lines.push(`Its standard error ended with:\n${link.stderr()}`);
  return new Error(lines.join("\n"));
}
