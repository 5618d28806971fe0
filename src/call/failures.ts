// The failures that several steps of a call can end in.
import { shorten } from "../json/shorten.js";
import { feedback } from "../arguments/feedback/feedback.js";
import type { Issue } from "../arguments/issue.js";
import type { Call } from "./call.js";
import { LLMError } from "./llm-error.js";
import type { Policy } from "./policy.js";
import { messageOf, ToolError } from "./tool-error.js";
import { failed, type ToolFailure } from "./tool-result.js";

/** Hands a fault that the model is not shown to `onError`, and returns the failure. */
export function reportFailure(failure: ToolFailure, { onError }: Policy): ToolFailure {
  const { name, error } = failure;
  try {
    // A callback that fails, at once or later, must not take the call down with it.
    if (onError) Promise.resolve(onError(error.cause, { name, error })).catch(() => undefined);
    else console.error("toolcrib: tool %s failed:", JSON.stringify(name), printable(error.cause));
  } catch {
    // See above.
  }
  return failure;
}

/** The failure for whatever a tool, or code around it, threw. */
export function failureFromError(name: string, cause: unknown, policy: Policy): ToolFailure {
  if (isLlmError(cause)) return failed(name, "llm", messageOf(cause), { cause });
  const mapped = mappedText(name, cause, policy);
  if (mapped) return failed(name, "llm", mapped, { cause });
  const detail = policy.exposeErrors ? `: ${messageOf(cause)}` : "";
  return reportFailure(failed(name, "execution", `Tool execution failed${detail}`, { cause }), policy);
}

function mappedText(name: string, cause: unknown, policy: Policy): string | undefined {
  try {
    const text = policy.mapError?.(cause);
    if (!text || typeof text === "string") return text || undefined;
    Promise.resolve(text).catch(() => undefined);
    throw new TypeError("mapError must return a string, or nothing.");
  } catch (fault) {
    reportFailure(failed(name, "execution", "mapError failed", { cause: fault }), policy);
    return undefined;
  }
}

/** The failure for arguments that were refused, with feedback for the model. */
export function invalidArguments(
  name: string,
  refusal: { readonly issues: readonly Issue[]; readonly schemaError?: Error },
  options: Policy,
  calledAs = name,
): ToolFailure {
  // The model can leave out a property that nothing satisfies, but the developer has to correct it.
  if (refusal.schemaError) unavailable(name, brokenSchema(name, refusal.schemaError), options);
  const heading = `Invalid arguments for ${shorten(calledAs, 128)}:`;
  const { text, issues } = feedback(heading, refusal.issues);
  return failed(name, "invalid-arguments", text, { issues });
}

/** The failure for a tool, or a list of tools, that the developer must fix. */
export function unavailable(name: string, cause: unknown, policy: Policy): ToolFailure {
  const kind =
    cause instanceof ToolError && cause.kind === "definitions-not-ready" ? cause.kind : "invalid-definition";
  return reportFailure(
    failed(name, kind, `Tool '${shorten(String(name), 200)}' is unavailable.`, { cause }),
    policy,
  );
}

/** The developer's error for a schema that could not be compiled. */
export function brokenSchema(name: string, cause: unknown): ToolError {
  const remedy =
    (cause as Error | undefined)?.name === "EvalError"
      ? "This runtime forbids generating code, so use @tool, functionTool or schemaOf."
      : "Correct its `parameters`.";
  const message = `The schema of tool \`${name}\` cannot be used: ${messageOf(cause)}. ${remedy}`;
  return new ToolError("invalid-definition", message, { cause });
}

/** The failure for a call that its caller aborted. */
export function aborted(name: string, signal: AbortSignal, hasStarted = true): ToolFailure {
  const message = hasStarted
    ? "The call was aborted after the tool had started; its work may still have happened."
    : "The call was aborted before the tool started, so nothing ran.";
  return failed(name, "aborted", message, { cause: signal.reason });
}

/** The failure of a call that was stopped, with what its tool says that it had done by then. */
export function withWorkDone({ describeWork, options }: Call, failure: ToolFailure): ToolFailure {
  const { name, error, text } = failure;
  try {
    const done = describeWork?.();
    return done ? failed(name, error.kind, `${text}\n\n${done}`, { cause: error.cause }) : failure;
  } catch (cause) {
    reportFailure(failed(name, "execution", "describeWork failed", { cause }), options);
    return failure;
  }
}

/** An error often quotes the model's text, whose control codes must not drive the terminal. */
function printable(cause: unknown): unknown {
  const text = String((cause as Error | undefined)?.stack ?? messageOf(cause));
  const escaped = text.replace(
    /[^\P{Cc}\n\t]/gu,
    (code) => `\\u${code.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return escaped === text ? cause : escaped;
}

function isLlmError(thrown: unknown): boolean {
  try {
    return thrown instanceof LLMError;
  } catch {
    // A revoked proxy throws on any question.
    return false;
  }
}
