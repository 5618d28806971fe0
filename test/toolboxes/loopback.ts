import { afterEach, beforeEach, expect, jest } from "@jest/globals";
import dns from "node:dns";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { toToolBox } from "toolcrib";

const servers = [];

// No name may reach a real resolver, even if the code under test is broken.
beforeEach(() => {
  const lookup = dns.lookup;
  jest.spyOn(dns.promises, "lookup").mockRejectedValue(new Error("no DNS in tests"));
  jest.spyOn(dns, "lookup").mockImplementation((host, ...rest) => {
    if (host === "127.0.0.1") return lookup(host, ...rest);
    process.nextTick(rest.at(-1), new Error("no DNS in tests"));
  });
});

afterEach(() => {
  jest.restoreAllMocks();
  for (const server of servers.splice(0)) server.close().closeAllConnections();
});

/** Starts a server on 127.0.0.1 that records its requests, and stops after the test. */
export async function serve(
  handle: (response: ServerResponse, url: URL, request: IncomingMessage) => unknown,
) {
  const requests = [];
  const server = createServer((request, response) => {
    const url = new URL(request.url, "http://127.0.0.1");
    requests.push({ url, headers: request.headers, at: performance.now(), closed: once(response, "close") });
    handle(response, url, request);
  });
  servers.push(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, port, requests, nextRequest: () => once(server, "request") };
}

export function json(response: ServerResponse, body: unknown, status = 200, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

/** Calls a tool as a model would, and gives the successful result. */
export async function succeeds(toolbox: object, name: string, args = {}) {
  const result = await toToolBox(toolbox).call(name, JSON.stringify(args));
  if (!result.ok) throw new Error(result.text, { cause: result.error.cause });
  return result;
}

/** Calls a tool as a model would, and gives the text of the `LLMError` that it must throw. */
export async function fails(toolbox: object, name: string, args = {}) {
  const result = await toToolBox(toolbox).call(name, JSON.stringify(args));
  expect(result).toMatchObject({ ok: false, error: { kind: "llm" } });
  return result.text;
}
