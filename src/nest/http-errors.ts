import { HttpException } from "@nestjs/common";

/** The members of the body that Nest gives its own exceptions. */
const STANDARD = ["statusCode", "error", "message"];

/** The body of a 4xx `HttpException`, which its author wrote for the client. Any other error gives nothing. */
export function clientErrorText(error: unknown): string | undefined {
  if (!(error instanceof HttpException) || Math.floor(error.getStatus() / 100) !== 4) return undefined;
  const body = error.getResponse();
  if (typeof body === "string") return body;
  // `ValidationPipe` gives a list of messages.
  const messages = [(body as { message?: unknown }).message].flat();
  const isStandard = Object.keys(body).every((key) => STANDARD.includes(key));
  return isStandard && messages.every((each) => typeof each === "string")
    ? messages.join("; ")
    : JSON.stringify(body);
}
