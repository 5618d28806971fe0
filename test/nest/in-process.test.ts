import { describe, expect, test } from "@jest/globals";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { Readable } from "node:stream";
import { buffer, text } from "node:stream/consumers";
import { send } from "../../src/nest/route/in-process.js";

function inProcess(listener, outgoing = {}) {
  const server = createServer(listener);
  const given = { verb: "GET", url: "/", headers: [{ host: "localhost" }], body: undefined, ...outgoing };
  return send(given, {}, { receive: () => server });
}

async function overTcp(listener, method) {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    const sent = request({ host: "127.0.0.1", port: server.address().port, method, agent: false });
    const [response] = await once(sent.end(), "response");
    const body = await buffer(response);
    return {
      status: response.statusCode,
      type: response.headers["content-type"],
      body: body.toString("hex"),
    };
  } finally {
    server.close().closeAllConnections();
  }
}

const RESPONSES = {
  "a length": (response) => response.setHeader("Content-Type", "text/plain").end("größer"),
  chunks: (response) => Readable.from(["a\r\n", "0\r\n\r\n", Buffer.from([0, 255])]).pipe(response),
  "large chunks": (response) => Readable.from(Array(3).fill("x".repeat(100_000))).pipe(response),
  "a large body in one write": (response) => response.end("x".repeat(100_000)),
  "a buffer that is used again": (response) => {
    const bytes = Buffer.from("aa");
    response.write(bytes, () => response.end(bytes.fill("b")));
  },
  trailers: (response) => {
    response.writeHead(200, { trailer: "x-sum" }).write("a");
    response.addTrailers({ "x-sum": "1" });
    response.end();
  },
  "early hints": (response) => {
    response.writeEarlyHints({ link: "</a.css>; rel=preload", "content-type": "text/css" });
    setImmediate(() => response.writeHead(201).end("late"));
  },
  "a repeated header": (response) => response.setHeader("content-type", ["a/first", "b/second"]).end("a"),
  "a header beyond ASCII": (response) =>
    response.setHeader("content-type", "a/b; name=Zoë").end(Buffer.from("a")),
  "no content": (response) => response.writeHead(204).end("dropped"),
  "an end by closing": (response) => {
    response.removeHeader("transfer-encoding");
    response.write("a");
    response.end("b");
  },
  "a wish to keep the connection": (response) => response.setHeader("connection", "keep-alive").end("a"),
};

describe("a request in process", () => {
  test.each([
    ...Object.keys(RESPONSES).map((name) => ["GET", name]),
    ["HEAD", "a length"],
    ["HEAD", "chunks"],
  ])("reads the answer to %s with %s as Node's client does, and closes", async (verb, name) => {
    let closed;
    const { status, headers, body } = await inProcess(
      (incoming, response) => {
        closed = Promise.all([once(response, "finish"), once(incoming.socket, "close")]);
        RESPONSES[name](response);
      },
      { verb },
    ).reply;
    expect({ status, type: headers.get("content-type"), body: body.toString("hex") }).toEqual(
      await overTcp((_, response) => RESPONSES[name](response), verb),
    );
    await closed;
  });

  test.each([
    ["before the head", (response) => response.destroy()],
    ["within the chunks", (response) => response.write("a", () => response.destroy())],
    ["short of its length", (response) => response.setHeader("content-length", 5).end("a")],
  ])("fails for a response that ends %s", (_, answer) =>
    expect(inProcess((_, response) => answer(response)).reply).rejects.toThrow("closed before"),
  );

  test("stops an endless response", async () => {
    const endless = new Readable({ read: () => endless.push(Buffer.alloc(2 ** 20)) });
    await expect(inProcess((_, response) => endless.pipe(response)).reply).rejects.toThrow("64 MiB");
  });

  test("carries the body and the last header of each name", async () => {
    const { body } = await inProcess(
      async (incoming, response) => response.end(JSON.stringify([incoming.headers, await text(incoming)])),
      {
        verb: "DELETE",
        headers: [
          { host: "a", "x-trace": "old", "x-version": "1", cookie: ["a=1", "b=2"], "x-name": "Zoë" },
          { "X-Trace": "new", "x-version": undefined },
        ],
        body: '"ü"',
      },
    ).reply;
    expect(JSON.parse(body.toString())).toEqual([
      {
        host: "a",
        "x-trace": "new",
        cookie: "a=1; b=2",
        "x-name": "Zoë",
        "content-type": "application/json",
        "content-length": "4",
      },
      '"ü"',
    ]);
  });

  test.each([{ "x-name": "a\r\nx-role: admin" }, { "x-name": ["a", "b\n"] }, { "x-role: admin\r\nx": "a" }])(
    "lets no header add another: %j",
    (headers) => expect(() => inProcess(() => {}, { headers: [headers] })).toThrow(/header/i),
  );
});
