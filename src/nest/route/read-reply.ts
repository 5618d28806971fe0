// What a model may learn from a route's response.
import { STATUS_CODES } from "node:http";
import { HttpException } from "@nestjs/common";
import { decodeBytes } from "../../call/drain-bytes.js";
import type { Reply } from "./reply-reader.js";

const JSON_TYPE = /^[^;]*[/+]json\s*(?:;|$)/i;

/** What a returned string is sent as. Decoding it as any file would add a tenth to the call. */
const UTF8_TEXT = /^text\/\w+; charset=utf-8$/;

/** Whether the route refused the request for a reason that it tells its clients. */
export function isClientError({ status }: Reply): boolean {
  return status >= 400 && status < 500;
}

/** The body of a 4xx response, whole. */
export function refusalText({ status, body }: Reply): string {
  return body.toString() || `${status} ${STATUS_CODES[status]}`;
}

/** The value of a response. `thrown` is the error behind it, if that is known. Throws for a failure. */
export function valueOfReply(reply: Reply, thrown: unknown): unknown {
  const { status, headers, body } = reply;
  if (isClientError(reply)) throw new HttpException(refusalText(reply), status, { cause: thrown });
  if (status >= 500) {
    // A filter may have turned a 4xx into this, and then its message is not for clients.
    if (thrown !== undefined && !(thrown instanceof HttpException && thrown.getStatus() < 500))
      throw thrown as Error;
    throw new Error(`The route answered with status ${status}.`, { cause: thrown });
  }
  if (status >= 300) return { status, location: headers.get("location") };
  if (body.length === 0) return undefined;
  const contentType = headers.get("content-type");
  if (JSON_TYPE.test(contentType ?? "")) {
    try {
      return JSON.parse(body.toString());
    } catch {
      // Express gives any text the type that `@Header` has set.
    }
  }
  if (UTF8_TEXT.test(contentType ?? "")) return body.toString();
  const fileName = /filename="([^"]+)"/.exec(headers.get("content-disposition") ?? "")?.[1];
  return decodeBytes([body], { contentType, fileName, isComplete: true });
}
