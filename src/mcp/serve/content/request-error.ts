import type { ToolFailure } from "../../../call/tool-result.js";

const INVALID_PARAMS = -32602;
const INTERNAL_ERROR = -32603;
const CLIENT_FAULTS = ["not-found", "invalid-arguments", "llm", "denied", "pending"];

/** A JSON-RPC error whose message a client may read. The SDK sends the `code` and `data` of whatever is thrown. */
export class RequestError extends Error {
  readonly code: number;

  constructor(
    message: string,
    fault: "client" | "server" = "client",
    readonly data?: unknown,
  ) {
    super(message);
    this.code = fault === "client" ? INVALID_PARAMS : INTERNAL_ERROR;
  }

  /** Clients know this error by the URI in its data. */
  static notFound(uri: string): RequestError {
    return new RequestError(`Resource not found: ${uri}`, "client", { uri });
  }

  /** Unlike a tool's result, those of resources and prompts have no way to say that they failed. */
  static of({ text, error }: ToolFailure): RequestError {
    return new RequestError(text, CLIENT_FAULTS.includes(error.kind) ? "client" : "server");
  }
}
