// Every URL and every answer of a resolver here leads to the test's own server, so a broken guard reaches only that.
import { describe, expect, jest, test } from "@jest/globals";
import dns from "node:dns";
import http from "node:http";
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { WebFetchToolBox } from "toolcrib/web";
import { fails, serve, succeeds } from "../loopback.js";

const resolve = async () => ["127.0.0.1"];
const open = (options = {}) => new WebFetchToolBox({ allowHosts: ["127.0.0.1"], ...options });
const hello = (response) => response.end("hello");
const redirecting = (response, url) =>
  url.searchParams.has("to")
    ? response.writeHead(302, { location: url.searchParams.get("to") }).end()
    : hello(response);

describe("the address check", () => {
  test.each(["127.0.0.1", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]", "localhost", "site.test"])(
    "refuses %s, at first and after a redirect",
    async (host) => {
      const server = await serve(redirecting);
      const box = new WebFetchToolBox({ resolve, allowHosts: ["allowed.test"] });
      const url = `http://${host}:${server.port}/`;
      expect(await fails(box, "web_fetch", { url })).toContain("not allowed");
      expect(server.requests).toHaveLength(0);
      const indirect = `http://allowed.test:${server.port}/?to=${url}`;
      expect(await fails(box, "web_fetch", { url: indirect })).toContain("not allowed");
      expect(server.requests).toHaveLength(1);
    },
  );

  test("does not tell the model what a name resolves to", async () => {
    const { port } = await serve(hello);
    const text = await fails(new WebFetchToolBox({ resolve }), "web_fetch", {
      url: `http://site.test:${port}`,
    });
    expect(text).not.toContain("127.0.0.1");
  });

  test("uses the system's resolver by default", async () => {
    const { port } = await serve(hello);
    jest.mocked(dns.promises.lookup).mockResolvedValue([{ address: "127.0.0.1", family: 4 }]);
    const url = `http://site.test:${port}`;
    expect(await fails(new WebFetchToolBox(), "web_fetch", { url })).toContain("not allowed");
    expect(dns.promises.lookup).toHaveBeenCalledWith("site.test", { all: true });
  });

  test("connects to the address that it checked, without a second look-up", async () => {
    const server = await serve(hello);
    const counted = jest.fn(resolve);
    const box = open({ resolve: counted, allowHosts: ["site.test"] });
    expect((await box.web_fetch(`http://site.test:${server.port}`)).content).toBe("hello");
    expect(counted.mock.calls).toEqual([["site.test"]]);
    expect(dns.lookup).not.toHaveBeenCalledWith("site.test", expect.anything(), expect.anything());
    expect(server.requests[0].headers.host).toBe(`site.test:${server.port}`);
  });

  test("shares neither the global agent nor a socket", async () => {
    const sockets = new Set();
    const { url } = await serve((response) => hello(response, sockets.add(response.socket)));
    const viaGlobalAgent = jest.spyOn(http.globalAgent, "addRequest");
    const box = open();
    await box.web_fetch(url);
    await box.web_fetch(url);
    expect(sockets.size).toBe(2);
    expect(viaGlobalAgent).not.toHaveBeenCalled();
  });

  test.each([
    ["ftp://", "only URLs that start with http"],
    ["http://me:hunter2@", "user name or password"],
  ])("refuses %s, at first and after a redirect", async (start, reason) => {
    const server = await serve(redirecting);
    const target = `${start}127.0.0.1:${server.port}/`;
    for (const url of [target, `${server.url}/?to=${target}`]) {
      const text = await fails(open(), "web_fetch", { url });
      expect(text).toContain(reason);
      expect(text).not.toContain("hunter2");
    }
    expect(server.requests).toHaveLength(1);
  });

  test("reports a host that does not resolve, and a resolver that gives no addresses", async () => {
    const url = `http://site.test:${(await serve(hello)).port}`;
    expect(await fails(open(), "web_fetch", { url })).toContain("could not be found");
    expect(await fails(open({ resolve: () => [] }), "web_fetch", { url })).toContain("could not be found");
    await expect(open({ resolve: () => "127.0.0.1" }).web_fetch(url)).rejects.toThrow(
      "array of IP addresses",
    );
  });
});

describe("redirects", () => {
  test.each([301, 302, 303, 307, 308])("%d is followed to a relative URL in UTF-8", async (status) => {
    const location = Buffer.from("../é").toString("latin1");
    const server = await serve((response, url) =>
      url.pathname === "/a/b" ? response.writeHead(status, { location }).end() : hello(response),
    );
    expect(await open().web_fetch(`${server.url}/a/b`)).toMatchObject({ url: `${server.url}/%C3%A9` });
  });

  test("are counted", async () => {
    const server = await serve((response) => response.writeHead(302, { location: "/" }).end());
    expect(await fails(open({ maxRedirects: 2 }), "web_fetch", { url: server.url })).toContain(
      "Too many redirects",
    );
    expect(server.requests).toHaveLength(3);
  });
});

describe("the size limit", () => {
  test.each([
    ["identity", (bytes) => bytes],
    ["gzip", gzipSync],
    ["deflate", deflateSync],
    ["Deflate", deflateRawSync],
    ["br", brotliCompressSync],
    ["gzip, br", (bytes) => brotliCompressSync(gzipSync(bytes))],
  ])("counts bytes after decoding %s", async (coding, compress) => {
    const server = await serve((response, url) => {
      const body = Buffer.alloc(Number(url.pathname.slice(1)), "a");
      response.writeHead(200, { "content-encoding": coding }).end(compress(body));
    });
    const box = open({ maxBytes: 5000 });
    expect((await box.web_fetch(`${server.url}/5000`)).content).toBe("a".repeat(5000));
    expect(await fails(box, "web_fetch", { url: `${server.url}/5001` })).toContain("too large");
  });

  test("stops a bomb of four gigabytes", async () => {
    const bomb = Buffer.concat(Array(1000).fill(gzipSync(Buffer.alloc(4_000_000, "a"))));
    const { url } = await serve((response) =>
      response.writeHead(200, { "content-encoding": "gzip" }).end(bomb),
    );
    expect(await fails(open(), "web_fetch", { url })).toContain("too large");
  });

  test("closes a body without an end", async () => {
    const server = await serve((response) => {
      const pour = () => response.write("a".repeat(100_000));
      response.on("drain", pour);
      pour();
    });
    expect(await fails(open({ maxBytes: 300_000 }), "web_fetch", { url: server.url })).toContain("too large");
    await server.requests[0].closed;
  });
});

describe("the time limit", () => {
  const drip = (response) => {
    const timer = setInterval(() => response.write("a"), 5);
    response.on("close", () => clearInterval(timer));
  };

  test.each([
    ["a silent server", () => {}, resolve],
    ["a slow drip", drip, resolve],
    ["a silent resolver", hello, () => new Promise(() => {})],
  ])("ends the wait for %s", async (_, handle, resolve) => {
    const server = await serve(handle);
    const box = open({ timeoutMs: 100, resolve, allowHosts: ["site.test"] });
    expect(await fails(box, "web_fetch", { url: `http://site.test:${server.port}` })).toContain("timed out");
    await Promise.all(server.requests.map(({ closed }) => closed));
  });

  test("gives way to an abort, which closes the connection", async () => {
    const server = await serve(drip);
    const controller = new AbortController();
    const call = open({ timeoutMs: 600_000 }).web_fetch(server.url, 0, controller);
    await server.nextRequest();
    controller.abort(new Error("stop"));
    await expect(call).rejects.toThrow("stop");
    await server.requests[0].closed;
  });
});

test.each([
  ["a 404", (response) => response.writeHead(404).end("gone"), "HTTP 404 Not Found"],
  ["a redirect to nowhere", (response) => response.writeHead(302).end(), "HTTP 302"],
  ["a dropped connection", (response) => response.destroy(), "ECONNRESET"],
  [
    "a body that is cut off",
    (response) => response.socket.end("HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\nabc"),
    "ECONNRESET",
  ],
  [
    "a switch of protocol",
    (response) => response.socket.write("HTTP/1.1 101 Go\r\nconnection: upgrade\r\nupgrade: x\r\n\r\n"),
    "sent no page",
  ],
  [
    "broken gzip",
    (response) => response.writeHead(200, { "content-encoding": "gzip" }).end("abc"),
    "decompress",
  ],
])("%s is explained to the model", async (_, handle, words) => {
  const { url } = await serve(handle);
  expect(await fails(open(), "web_fetch", { url })).toContain(words);
});

test("an empty body is said to be empty", async () => {
  const { url } = await serve((response) => response.writeHead(204, { "content-encoding": "gzip" }).end());
  expect((await succeeds(open(), "web_fetch", { url })).text).toContain("no readable text");
});

test.each([
  [{ allowHosts: "a.test" }, "must be an array"],
  [{ allowHosts: ["a.test", "http://b.test"] }, "at index 1"],
  [{ allowHosts: ["*.a.test"] }, "wildcard"],
  [{ allowHosts: [""] }, "at index 0"],
  [{ maxBytes: NaN }, "`maxBytes` must be a whole number"],
  [{ pageSize: 1 }, "`pageSize` must be a whole number from 2"],
  [{ allowedHosts: [] }, "`allowedHosts` is not a setting"],
])("the constructor refuses %j", (options, message) => {
  expect(() => new WebFetchToolBox(options)).toThrow(message);
});
