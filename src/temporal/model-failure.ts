import { ApplicationFailure } from "@temporalio/activity";
import { messageOf, ToolError } from "../call/tool-error.js";
import { retryAfterMs } from "../peers/retry-after.js";
import { BACKOFF } from "./contract.js";

/** The client errors that another attempt may cure: a timeout, a conflict and a rate limit. */
const PASSING_STATUSES = [408, 409, 429];
const LONGEST_WAIT_MS = 3_600_000;

/** What a failed request to the model throws, which tells Temporal whether and when to try again. */
export function modelFailure(error: unknown, attempt: number): unknown {
  if (isFinal(error)) return ApplicationFailure.nonRetryable(messageOf(error), "model");
  const askedMs = Math.min(retryAfterMs(error) ?? 0, LONGEST_WAIT_MS);
  // A shorter wait than the usual one would use up the attempts early in a long outage.
  const { initialInterval, maximumInterval } = BACKOFF;
  if (askedMs < Math.min(initialInterval * 2 ** (attempt - 1), maximumInterval)) return error;
  return ApplicationFailure.create({
    message: messageOf(error),
    type: "model",
    nextRetryDelay: Math.ceil(askedMs),
  });
}

function isFinal(error: unknown): boolean {
  const { statusCode, status = statusCode, cause } = Object(error) as Record<string, unknown>;
  if (typeof status === "number") return status >= 400 && status < 500 && !PASSING_STATUSES.includes(status);
  // A request that could not be made at all. `fetch` throws a TypeError too, but with the network's error as its cause.
  return cause === undefined && [TypeError, RangeError, ToolError].some((type) => error instanceof type);
}
