import { HttpException } from "@nestjs/common";
import { isObject } from "../json/json.js";

/** The message of a 4xx `HttpException`, which its author wrote for the client. Any other error gives nothing. */
export function clientErrorText(error: unknown): string | undefined {
  if (!(error instanceof HttpException) || Math.floor(error.getStatus() / 100) !== 4) return undefined;
  const body = error.getResponse();
  // `ValidationPipe` gives a list of messages.
  return isObject(body) && Array.isArray(body.message) ? body.message.join("; ") : error.message;
}
