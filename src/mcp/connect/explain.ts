import { shorten } from "../../json/shorten.js";
import { oneLine } from "../../display/control-codes.js";
import { CONNECTION_LOST, TryLaterError } from "./http-link.js";
import type { Link } from "./link.js";

const MAX_REASON_CHARS = 1000;
const BROKEN_SOCKET = ["ECONNRESET", "EPIPE", "ETIMEDOUT"];
const CLOSED = ["CONNECTION_CLOSED", "NOT_CONNECTED", "UND_ERR_SOCKET", String(CONNECTION_LOST)];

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

/** Why a request failed. */
export interface Diagnosis {
  /** A phrase that follows "the server". It holds nothing that the server wrote, so a model may read it. */
  readonly what: string;
  /** Whether the request may have reached the server, and its answer was lost or could not be read. */
  readonly mayHaveRun?: boolean;
  readonly remedy?: string;
  /** The `code` of the developer's error. */
  readonly code?: string;
}

function refused(status: number): Diagnosis {
  const remedy = "Check the credentials in headers or authProvider.";
  return { what: `refused access (HTTP ${status})`, remedy, code: "MCP_UNAUTHORIZED" };
}

/** Works out why a request failed, from the state of the link and the typed fields of the error. */
export function diagnose(link: Link, error: unknown): Diagnosis {
  const failures = chain(error);
  const status = failures.map(({ status }) => status).find((status) => typeof status === "number");
  const codes = failures.map(({ code }) => String(code));
  const system = codes.find((code) => /^E(AI_)?[A-Z]+$/.test(code));
  const started = !String(failures[0]?.syscall).startsWith("spawn");
  const exitReason = link.exitReason();
  if (exitReason !== undefined) return { what: exitReason, mayHaveRun: true };
  if (!started && system !== "ENOENT") return { what: `could not be started (${system})` };
  if (!started) {
    const remedy = "Give the program alone as command, on PATH or by its path, and the rest as args.";
    return { what: "was not found", remedy };
  }
  if (failures.some((failure) => failure instanceof TryLaterError))
    return { what: "takes no requests right now (HTTP 503), so nothing ran" };
  if (status === 401 || status === 403) return refused(status);
  if (failures.some(({ name }) => name === "InsufficientScopeError")) return refused(403);
  if (failures.some(({ name }) => name === "UnauthorizedError")) return refused(401);
  if (status !== undefined) return { what: `answered with HTTP ${status}`, mayHaveRun: status >= 500 };
  if (codes.includes("REQUEST_TIMEOUT")) return { what: "did not answer in time" };
  if (system !== undefined)
    return { what: `could not be reached (${system})`, mayHaveRun: BROKEN_SOCKET.includes(system) };
  if (answeredCode(error) !== undefined) return { what: "answered with an error" };
  const isClosed = codes.some((code) => CLOSED.includes(code));
  return { what: isClosed ? "closed the connection" : "gave no usable answer", mayHaveRun: true };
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
export function explain(link: Link, error: unknown, { what, remedy, code } = diagnose(link, error)): Error {
  const lines = [
    `The MCP server ${link.label} ${what}.`,
    link.exitReason() === undefined && reasonOf(link, error),
    remedy,
    link.stderr() && `Its standard error ended with:\n${link.stderr()}`,
  ];
  return Object.assign(new Error(lines.filter(Boolean).join("\n")), code && { code });
}
