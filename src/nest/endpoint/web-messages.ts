// Between the messages of Nest's platforms and the web's, which `authenticate` takes and may give.
import type { ServerResponse } from "node:http";
import type * as Platform from "../platform.js";

/** A request as `authenticate` gets it. */
export function toWebRequest({ method = "GET", url = "/", headers, body }: Platform.Request): Request {
  const origin = `http://${String(headers.host ?? headers[":authority"])}`;
  const pairs = Object.entries(headers).flatMap(([name, values = []]) =>
    name.startsWith(":") ? [] : [values].flat().map((value): [string, string] => [name, value]),
  );
  return new Request(new URL(url, URL.canParse(origin) ? origin : "http://localhost"), {
    method,
    headers: pairs,
    body: method === "POST" && body !== undefined ? JSON.stringify(body) : undefined,
  });
}

/** Node's own response, which the platform no longer sends. It keeps the headers that were set, such as those of CORS. */
export function takeOver(response: Platform.Response): ServerResponse {
  const { raw } = response;
  if (!raw) return response;
  for (const [name, value] of Object.entries(response.getHeaders()))
    if (value !== undefined) raw.setHeader(name, value);
  response.hijack?.();
  return raw;
}

/** Sends a web `Response` as it is. */
export async function sendWebResponse(given: Response, response: Platform.Response): Promise<void> {
  const body = Buffer.from(await given.arrayBuffer());
  const raw = takeOver(response);
  for (const [name, value] of given.headers) raw.appendHeader(name, value);
  raw.writeHead(given.status).end(body);
}
