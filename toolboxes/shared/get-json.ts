import { LLMError } from "toolcrib";
import { withDeadline } from "./deadline.js";
import { textField } from "./field.js";
import { readBytes } from "./read-bytes.js";

const MAX_BYTES = 5_000_000;

/** A request to an API that the developer has chosen. */
export interface JsonRequest {
  /** What to call the server in a message, such as "The search service". */
  service: string;
  endpoint: URL;
  query: Record<string, string>;
  headers: Record<string, string>;
  timeoutMs: number;
  signal: AbortSignal | undefined;
}

/** An HTTP response of any status. */
export interface JsonResponse {
  status: number;
  headers: Headers;
  /** `undefined` if the body is not JSON. */
  body: unknown;
}

/** Sends one GET request. Redirects are not followed, since that would send the headers, and so the API key, to another host. */
export function getJson(request: JsonRequest): Promise<JsonResponse> {
  const { service, timeoutMs } = request;
  const url = new URL(request.endpoint);
  for (const [name, value] of Object.entries(request.query)) url.searchParams.set(name, value);
  const headers = { accept: "application/json", ...request.headers };
  const timedOut = (): Error => new LLMError(`${service} timed out after ${timeoutMs} ms. Try again later.`);

  return withDeadline(timeoutMs, request.signal, timedOut, async (signal) => {
    try {
      const response = await fetch(url, { headers, redirect: "manual", signal });
      const bytes = response.body ? await readBytes(response.body, MAX_BYTES) : undefined;
      return { status: response.status, headers: response.headers, body: parse(bytes) };
    } catch (error) {
      // The error is not kept as a cause: it can hold bytes from the server, and so an echoed key.
      const code = textField(error, "cause", "code") || "network error";
      throw new LLMError(`${service} could not be reached (${code}). Try again later.`);
    }
  });
}

function parse(bytes: Uint8Array | undefined): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return undefined;
  }
}

/** The general error for a response that is not in the service's documented form. */
export function unexpectedResponse(service: string, { status }: JsonResponse): LLMError {
  if (status >= 500) return new LLMError(`${service} failed (HTTP ${status}). Try again later.`);
  const problem =
    status >= 400 ? "refused the request" : status >= 300 ? "sent a redirect" : "sent an unreadable answer";
  return new LLMError(`${service} ${problem} (HTTP ${status}). Tell the user to check its URL and settings.`);
}
