import { shorten } from "../../json/shorten.js";
import { oneLine } from "../../display/control-codes.js";
import { CONNECTION_LOST } from "./http-link.js";
import type { Link } from "./link.js";

const MAX_REASON_CHARS = 1000;
const NOT_FOUND = "was not found";
const REFUSED = "refused access";

interface Failure {
  readonly name?: unknown;
  readonly message?: unknown;
  readonly syscall?: unknown;
  readonly code?: unknown;
  readonly status?: unknown;
  readonly cause?: Failure;
}

/** `error` and its causes, outermost first. */
function chain(error: unknown): Failure[] {
  const failures: Failure[] = [];
  for (let next = error as Failure | undefined; next && !failures.includes(next); next = next.cause) {
    failures.push(next);
  }
  return failures;
}

/** The code of the JSON-RPC error that the server answered with, if that is what `error` is. */
export function answeredCode(error: unknown): number | undefined {
  const { code, name } = (error ?? {}) as Failure;
  // A DOMException has a number for a code too.
  return typeof code === "number" && code !== CONNECTION_LOST && name === "ProtocolError" ? code : undefined;
}

/** What happened, as a phrase that follows "the server". It holds nothing that the server wrote, so a model may read it. */
export function whatHappened(link: Link, error: unknown): string {
  const failures = chain(error);
  const status = failures.find(({ status }) => typeof status === "number")?.status;
  const codes = failures.map(({ code }) => String(code));
  const system = codes.find((code) => /^E(AI_)?[A-Z]+$/.test(code));
  const started = !String(failures[0]?.syscall).startsWith("spawn");
  const exitReason = link.exitReason();
  if (exitReason !== undefined) return exitReason;
  if (!started) return system === "ENOENT" ? NOT_FOUND : `could not be started (${system})`;
  if (status === 401 || status === 403) return `${REFUSED} (HTTP ${status})`;
  if (failures.some(({ name }) => name === "InsufficientScopeError")) return `${REFUSED} (HTTP 403)`;
  if (failures.some(({ name }) => name === "UnauthorizedError")) return `${REFUSED} (HTTP 401)`;
  if (status !== undefined) return `answered with HTTP ${String(status)}`;
  if (codes.includes("REQUEST_TIMEOUT")) return "did not answer in time";
  if (system !== undefined) return `could not be reached (${system})`;
  if (answeredCode(error) !== undefined) return "answered with an error";
  const lost = ["CONNECTION_CLOSED", "NOT_CONNECTED", "UND_ERR_SOCKET", String(CONNECTION_LOST)];
  return codes.some((code) => lost.includes(code)) ? "closed the connection" : "gave no usable answer";
}

/** Whether a legacy server refused a request because it does not know the session. The request did not run. */
export function isSessionExpired({ transport }: Link, error: unknown): boolean {
  const { status, message } = (error ?? {}) as Failure;
  // The specification says 404, but servers built on the SDK's examples answer 400.
  return (
    Boolean(transport.sessionId) &&
    (status === 404 || (status === 400 && /session|not initialized/i.test(String(message))))
  );
}

/** Whether a request may have reached the server, and its answer was lost or could not be read. */
export function isOutcomeUnknown(link: Link, error: unknown): boolean {
  if (link.exitReason() !== undefined) return true;
  return /^closed the|^gave no usable|HTTP 5|\((?:ECONNRESET|EPIPE|ETIMEDOUT)\)/.test(
    whatHappened(link, error),
  );
}

/** What the SDK and the platform said, as one line without secrets. */
function reasonOf(link: Link, error: unknown): string {
  const failures = chain(error);
  // Its message quotes a fragment of the answer, and a fragment of a secret cannot be recognised.
  if (failures.some(({ name }) => name === "SyntaxError")) return "Its answer is not JSON.";
  let reason = "";
  for (const { message } of failures) {
    if (typeof message === "string" && !reason.includes(message)) reason += reason ? `: ${message}` : message;
  }
  return shorten(oneLine(link.redact(reason)), MAX_REASON_CHARS);
}

/**
 * An error for the developer, with all that is known and no secret. It has no `cause`, because the SDK's errors
 * keep the body of the response, in which a server may have quoted our headers.
 */
export function explain(link: Link, error: unknown, what = whatHappened(link, error)): Error {
  const lines = [
    `The MCP server ${link.label} ${what}.`,
    link.exitReason() === undefined && reasonOf(link, error),
    what === NOT_FOUND && "Give the program alone as command, on PATH or by its path, and the rest as args.",
    what.startsWith(REFUSED) && "Check the credentials in headers or authProvider.",
    link.stderr() && `Its standard error ended with:\n${link.stderr()}`,
  ];
  const explained = new Error(lines.filter(Boolean).join("\n"));
  return what.startsWith(REFUSED) ? Object.assign(explained, { code: "MCP_UNAUTHORIZED" }) : explained;
}
