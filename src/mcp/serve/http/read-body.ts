import type * as Sdk from "@modelcontextprotocol/server";
import { refusal } from "./refusal.js";

function parseError(message: string): Response {
  return Response.json({ jsonrpc: "2.0", error: { code: -32700, message }, id: null }, { status: 400 });
}

/** The JSON body of a POST request, or the response that refuses it. `parsedBody` is what a framework has read. */
export async function readBody(
  sdk: typeof Sdk,
  request: Request,
  parsedBody: unknown,
  maxBytes: number,
): Promise<{ body: unknown } | Response> {
  // The SDK refuses any other content type.
  if (request.method !== "POST" || !sdk.isJsonContentType(request.headers.get("content-type")))
    return { body: undefined };
  let text = ArrayBuffer.isView(parsedBody) ? new TextDecoder().decode(parsedBody as Uint8Array) : parsedBody;
  if (text === undefined) {
    if (request.bodyUsed || (!request.body && Number(request.headers.get("content-length")) > 0))
      throw new TypeError(
        "The body of the MCP request was already read. Pass it to the handler as parsedBody.",
      );
    const read = await sdk.readRequestBody(request, maxBytes).catch(() => undefined);
    if (!read) return parseError("Parse error: the request body could not be read");
    if (read.tooLarge)
      return refusal(413, `Payload Too Large: Request body must not exceed ${maxBytes} bytes`);
    text = read.text;
  }
  try {
    return { body: typeof text === "string" ? JSON.parse(text) : text };
  } catch {
    return parseError("Parse error: Invalid JSON");
  }
}
