import { describe, expect, test } from "@jest/globals";
import { inspect } from "node:util";
import { toToolBox } from "toolcrib";
import { WebSearchToolBox } from "toolcrib/web";
import { fails, json, serve, succeeds } from "../loopback.js";

const KEY = "BSA-top/secret";
const hit = (n) => ({ title: `Title ${n}`, url: `https://example.com/${n}`, description: `About ${n}` });
const answer = (...results) => ({ type: "search", query: { original: "q" }, web: { results } });
const error = (status, code, detail = "") => ({ type: "ErrorResponse", error: { status, code, detail } });
const args = { query: "q" };

async function brave(handle, options = {}) {
  const server = await serve(handle);
  const baseUrl = `${server.url}/gateway/`;
  return { server, box: new WebSearchToolBox({ provider: "brave", apiKey: KEY, baseUrl, ...options }) };
}

async function searxng(handle) {
  const server = await serve(handle);
  return { server, box: new WebSearchToolBox({ provider: "searxng", baseUrl: `${server.url}/searx` }) };
}

describe("Brave", () => {
  test("is asked as documented, and gives title, URL and snippet", async () => {
    const { server, box } = await brave((response) => json(response, answer(hit(1), hit(2), hit(3))));
    const { value, text } = await succeeds(box, "web_search", { query: "a&count=9 é", count: 2 });
    expect(value[0]).toEqual({ title: "Title 1", url: "https://example.com/1", snippet: "About 1" });
    expect(text).toBe(
      "1. Title 1\nhttps://example.com/1\nAbout 1\n\n2. Title 2\nhttps://example.com/2\nAbout 2",
    );
    const [{ url, headers }] = server.requests;
    expect(url.pathname).toBe("/gateway/res/v1/web/search");
    expect(Object.fromEntries(url.searchParams)).toMatchObject({ q: "a&count=9 é", count: "2" });
    expect(headers).toMatchObject({ "x-subscription-token": KEY, accept: "application/json" });
  });

  test("leaves out `web` when there are no results", async () => {
    const { box } = await brave((response) => json(response, { type: "search", query: {} }));
    expect(await box.web_search("q")).toEqual([]);
    expect((await succeeds(box, "web_search", args)).text).toContain("No results");
  });

  test.each([
    [422, error(422, "SUBSCRIPTION_TOKEN_INVALID"), "rejected the API key"],
    [401, {}, "rejected the API key"],
    [422, error(422, "VALIDATION"), "did not accept the query"],
    [502, "Bad gateway", "HTTP 502"],
    [200, null, "unreadable"],
    [200, { message: "hello" }, "unreadable"],
    [200, { type: "search", web: { results: "none" } }, "unreadable"],
  ])("answering %d %j is explained, and not asked again", async (status, body, words) => {
    const { server, box } = await brave((response) => json(response, body, status));
    expect(await fails(box, "web_search", args)).toContain(words);
    expect(server.requests).toHaveLength(1);
  });

  test("is not asked what it would refuse", async () => {
    const { server, box } = await brave((response) => json(response, answer()));
    expect(await fails(box, "web_search", { query: "word ".repeat(51) })).toContain("50 words");
    expect(await fails(box, "web_search", { query: " " })).toContain("empty");
    for (const count of [0, 21, 1.5]) {
      expect((await toToolBox(box).call("web_search", { ...args, count })).error.kind).toBe(
        "invalid-arguments",
      );
    }
    expect(server.requests).toEqual([]);
  });
});

describe("SearXNG", () => {
  test("is asked for JSON, and its results are cut to five", async () => {
    const results = [..."1234567"].map((n) => ({
      title: n,
      url: `http://example.com/${n}`,
      content: `c${n}`,
    }));
    const { server, box } = await searxng((response) => json(response, { results }));
    const { value } = await succeeds(box, "web_search", args);
    expect(value.map(({ snippet }) => snippet)).toEqual(["c1", "c2", "c3", "c4", "c5"]);
    expect(server.requests[0].url.href).toBe("http://127.0.0.1/searx/search?q=q&format=json");
  });

  test("may find nothing", async () => {
    const { box } = await searxng((response) => json(response, { results: [], unresponsive_engines: [] }));
    expect((await succeeds(box, "web_search", args)).text).toContain("No results");
  });

  test.each([
    ["JSON is turned off", (response) => response.writeHead(403).end("Forbidden"), "search.formats"],
    ["a bang redirects", (response) => response.writeHead(302, { location: "/out" }).end(), '"!!"'],
    ["it sends HTML", (response) => response.end("<html>"), "unreadable"],
    [
      "its engines are down",
      (response) => json(response, { results: [], unresponsive_engines: [["bing", "timeout"]] }),
      "did not answer",
    ],
  ])("is explained when %s", async (_, handle, words) => {
    const { server, box } = await searxng(handle);
    expect(await fails(box, "web_search", args)).toContain(words);
    expect(server.requests).toHaveLength(1);
  });
});

test.each([
  ["<strong>Tom</strong> &amp; Jerry&#x27;s&nbsp;caf&eacute;", "Tom & Jerry's café"],
  ["one<br>two\n three", "one two three"],
  ["Map<A, B>, Box<B>, Promise<string> and a < b", "Map<A, B>, Box<B>, Promise<string> and a < b"],
  ["the &lt;b&gt; tag, &amp;lt; and ?a=1&copy=2", "the <b> tag, &lt; and ?a=1&copy=2"],
  [`${"x".repeat(999)}😀`, `${"x".repeat(999)}…`],
])("titles and snippets are plain text (%#)", async (html, text) => {
  const { box } = await brave((response) =>
    json(response, answer({ ...hit(1), title: html, description: html })),
  );
  expect(await box.web_search("q")).toMatchObject([{ title: text, snippet: text }]);
});

test("entries that lead to no web page are skipped", async () => {
  const entries = [
    null,
    7,
    { title: "no URL" },
    { url: "javascript:x" },
    { url: "https://example.com", title: 1 },
  ];
  const { box } = await brave((response) => json(response, answer(...entries)));
  expect(await box.web_search("q", 1)).toEqual([{ title: "", url: "https://example.com", snippet: "" }]);
});

describe("a 429", () => {
  const limited = (headers) => (response) => json(response, error(429, "RATE_LIMITED"), 429, headers);
  const windows = (limit, remaining, reset) => ({
    "x-ratelimit-limit": limit,
    "x-ratelimit-remaining": remaining,
    "x-ratelimit-reset": reset,
  });

  test.each([
    windows("1, 2000", "0, 1500", "0.1, 1419704"),
    windows("1, 0", "0, 0", "0.1, 1419704"),
    { "retry-after": "0.1" },
  ])("with %j is waited out", async (headers) => {
    let calls = 0;
    const { server, box } = await brave((response) =>
      calls++ ? json(response, answer(hit(1))) : limited(headers)(response),
    );
    expect(await box.web_search("q")).toHaveLength(1);
    expect(server.requests[1].at - server.requests[0].at).toBeGreaterThan(90);
  });

  test.each([
    [windows("1, 2000", "1, 0", "1, 1419704"), "in 17 days"],
    [{ "retry-after": "3600" }, "in 60 minutes"],
    [{ "retry-after": "Fri, 01 Jan 2100 00:00:00 GMT" }, "days"],
    [{ "retry-after": "soon", "x-ratelimit-reset": "x" }, "later"],
  ])("with %j is reported at once", async (headers, when) => {
    const { server, box } = await brave(limited(headers), { maxWaitMs: 500 });
    expect(await fails(box, "web_search", args)).toMatch(new RegExp(`rate limit.*${when}`));
    expect(server.requests).toHaveLength(1);
  });

  test("that does not pass is given up", async () => {
    const { server, box } = await brave(limited({ "retry-after": "0" }));
    expect(await fails(box, "web_search", args)).toContain("rate limit");
    expect(server.requests).toHaveLength(4);
  });

  test("is no longer waited for after an abort", async () => {
    const controller = new AbortController();
    const { box } = await brave(
      (response) => {
        limited({ "retry-after": "600" })(response);
        setTimeout(() => controller.abort(new Error("stop")), 100);
      },
      { maxWaitMs: 700_000 },
    );
    await expect(box.web_search("q", 5, controller)).rejects.toThrow("stop");
  });
});

describe("the key", () => {
  const echo = {
    title: `${KEY} BSA-top&#47;secret BSA-<b>top</b>/secret`,
    url: `https://example.com/?k=${encodeURIComponent(KEY)}`,
    description: `${"x".repeat(990)}${KEY}`,
  };

  test.each([
    ["results", (response) => json(response, answer(echo))],
    ["an error", (response) => json(response, error(422, KEY, KEY), 422)],
    ["a status line", (response) => response.writeHead(500, KEY).end(KEY)],
    ["broken JSON", (response) => response.end(`{${KEY}`)],
    ["broken HTTP", (response) => response.socket.end(`${KEY}\r\n\r\n`)],
    ["a header", (response) => json(response, {}, 429, { "retry-after": KEY })],
  ])("is shown nowhere when it is echoed in %s", async (_, handle) => {
    const { server, box } = await brave(handle, { maxWaitMs: 0 });
    const result = await toToolBox(box).call("web_search", args, { exposeErrors: true });
    expect(server.requests).toHaveLength(1);
    expect(inspect([result, box], { depth: null, showHidden: true })).not.toContain("BSA-top");
  });

  test("does not follow a redirect", async () => {
    const other = await serve((response) => json(response, answer()));
    const { box } = await brave((response) => response.writeHead(307, { location: other.url }).end());
    expect(await fails(box, "web_search", args)).toContain("redirect");
    expect(other.requests).toEqual([]);
  });

  test("is not quoted when the constructor refuses it", () => {
    const build = () => new WebSearchToolBox({ provider: "brave", apiKey: `${KEY}\nx` });
    expect(build).toThrow("printable ASCII");
    expect(build).not.toThrow(KEY);
  });
});

test("an answer that never ends times out", async () => {
  const { box } = await brave((response) => response.write("{"), { timeoutMs: 50 });
  expect(await fails(box, "web_search", args)).toContain("timed out");
});

test.each([
  [undefined, "takes an object of settings"],
  [{ apiKey: "k" }, '`provider` must be "brave"'],
  [{ provider: "brave", apiKey: undefined }, "`apiKey` is missing"],
  [{ provider: "searxng" }, "`baseUrl` is missing"],
  [{ provider: "searxng", baseUrl: "http://127.0.0.1", apiKey: "k" }, "only for Brave"],
  [{ provider: "brave", apiKey: "k", timeoutMs: 0 }, "`timeoutMs` must be a whole number"],
])("the constructor refuses %j", (options, message) => {
  expect(() => new WebSearchToolBox(options)).toThrow(message);
});

describe("SearXNG's answers and infoboxes", () => {
  const search = async (body, count = 20) => {
    const { box } = await searxng((response) => json(response, { results: [], ...body }));
    return succeeds(box, "web_search", { query: "q", count });
  };
  const wikipedia = "https://en.wikipedia.org/wiki/Oslo";

  test("come before the pages, and count as results", async () => {
    const { text } = await search(
      {
        results: [1, 2].map((n) => ({ title: `Page ${n}`, url: `https://example.com/${n}`, content: "" })),
        answers: [{ answer: "2 &lt; 3", url: null }],
        infoboxes: [
          {
            infobox: "Oslo",
            id: wikipedia,
            content: "The capital.",
            attributes: [
              { label: "Population", value: 709037 },
              { label: "Flag", image: {} },
            ],
          },
        ],
      },
      3,
    );
    expect(text).toBe(
      `1. Answer\n2 < 3\n\n2. Oslo\n${wikipedia}\nThe capital. Population: 709037\n\n3. Page 1\nhttps://example.com/1`,
    );
  });

  test.each([
    ["a string", "42", "42"],
    ["translations", { translations: [{ text: "hei" }, { text: "hallo" }] }, "hei; hallo"],
    ["the weather", { current: { summary: "Oslo: 3 °C, Fog" } }, "Oslo: 3 °C, Fog"],
    ["a link that is not to a web page", { answer: "42", url: "javascript:go()" }, "42"],
  ])("an answer with %s is a result, even if engines failed", async (_, answer, snippet) => {
    const { value } = await search({ answers: [answer], unresponsive_engines: [["bing", "timeout"]] });
    expect(value).toEqual([{ title: "Answer", url: "", snippet }]);
  });

  test("an infobox without an id has its first link", async () => {
    const { value } = await search({
      infoboxes: [{ infobox: "Oslo", id: null, urls: [{ url: wikipedia }] }],
    });
    expect(value).toEqual([{ title: "Oslo", url: wikipedia, snippet: "" }]);
  });

  test("that are empty or malformed are left out", async () => {
    expect((await search({ answers: [null, {}, 1], infoboxes: [null, { urls: 1 }] })).value).toEqual([]);
  });
});
