import { describe, expect, jest, test } from "@jest/globals";
import vm from "node:vm";
import { WebFetchToolBox } from "toolcrib/web";
import { fails, serve, succeeds } from "../loopback.js";

const runInNewContext = jest.fn(vm.runInNewContext);
jest.unstable_mockModule("node:vm", () => ({ runInNewContext }));

const open = (options = {}) =>
  new WebFetchToolBox({ allowHosts: ["127.0.0.1"], timeoutMs: 100_000, ...options });
const serveBody = (body, type) =>
  serve((response) => response.writeHead(200, type ? { "content-type": type } : {}).end(body));

/** What the model reads, with the server's origin written as SITE. */
async function read(body, type = "text/html") {
  const { url } = await serveBody(body, type);
  const { value } = await succeeds(open({ pageSize: 10_000_000 }), "web_fetch", { url: `${url}/docs/page` });
  return value.content.replaceAll(url, "SITE");
}

const prose = `<p>${"Tides rise and fall twice a day, pulled by the moon and the sun. ".repeat(10)}</p>`;
const article = (inner, head = "") => `<!doctype html><html><head><title>Tides</title>${head}</head><body>
  <nav><a href="/">Home menu</a></nav><div class="sidebar">Buy things</div>
  <article><h1>Tides</h1>${prose}${inner}${prose}</article>
  <footer>Legal words</footer><script>track()</script><style>p{color:red}</style></body></html>`;

describe("HTML", () => {
  test("gives the title and the main content, without what surrounds it", async () => {
    const markdown = await read(
      article("<h2>Kinds</h2><ul><li><b>spring</b><li>neap_tide</ul><p hidden>unseen"),
    );
    expect(markdown).toMatch(/^# Tides\n\nTides rise/);
    expect(markdown).toMatch(/## Kinds\n\n- +\*\*spring\*\*\n- +neap_tide/);
    expect(markdown).not.toMatch(/Home menu|Buy things|Legal words|track|color|unseen/);
  });

  test("has absolute links, and none to scripts or inline data", async () => {
    const markdown = await read(
      article(`<p><a href="../up?a=1&amp;b=2">up</a> <a href="#part">part</a> <a href="//example.com/x_(y)">out</a>
        <img src="i.png" alt="chart"> <a href=" JavaScript:go()">go</a> <img src="data:image/png;base64,AAAA">`),
    );
    expect(markdown).toContain(
      "[up](SITE/up?a=1&b=2) [part](SITE/docs/page#part) [out](http://example.com/x_\\(y\\)) ![chart](SITE/docs/i.png) go",
    );
    expect(markdown).not.toMatch(/data:|javascript/i);
  });

  test("resolves links against <base>", async () => {
    expect(await read(article('<p><a href="a">a</a>', '<base href="/v2/">'))).toContain("[a](SITE/v2/a)");
  });

  test("resolves links against the URL after a redirect", async () => {
    const { url } = await serve((response, { pathname }) =>
      pathname === "/"
        ? response.writeHead(301, { location: "/new/" }).end()
        : response.end(article('<p><a href="a">a</a>')),
    );
    expect((await open().web_fetch(url)).content).toContain(`[a](${url}/new/a)`);
  });

  test.each([
    [
      '<pre><code class="language-ts">if (a &lt; b) {\n  x_y *= 2;\n}\n</code></pre>',
      "```ts\nif (a < b) {\n  x_y *= 2;\n}\n```",
    ],
    ["<pre><code>one()</code><code>two()</code></pre>", "```\none()\ntwo()\n```"],
    ["<pre><code><div>one()</div><div>  two()</div></code></pre>", "```\none()\n  two()\n```"],
    ["<pre>one<br>  ```two</pre>", "````\none\n  ```two\n````"],
    ['<pre><code><span class="token comment">// why</span>\ngo()</code></pre>', "```\n// why\ngo()\n```"],
  ])("keeps the code block %j", async (html, markdown) => {
    expect(await read(article(html))).toContain(markdown);
  });

  test.each([
    [
      "<caption>Ports</caption><tr><th>Name<th>Rule<tr><td>a<td>x || y<tr><td>b<td><p>one<p>two",
      "Ports\n\n| Name | Rule |\n| --- | --- |\n| a | x \\|\\| y |\n| b | one<br>two |",
    ],
    [
      "<tr><th colspan=2>A<th>B<tr><td rowspan=2>1<td>2<td>3<tr><td><td>5",
      "| A |  | B |\n| --- | --- | --- |\n| 1 | 2 | 3 |\n|  |  | 5 |",
    ],
    [
      "<tr><td>first<td>second<tr><td>third<td>fourth",
      "| --- | --- |\n| first | second |\n| third | fourth |",
    ],
    ["<tr><th colspan=999999999 rowspan=999999999>wide", "| wide |"],
  ])("keeps the table %j", async (html, markdown) => {
    expect(await read(article(`<table>${html}</table>`))).toContain(markdown);
  });

  test("reads a table that lays out the page as paragraphs", async () => {
    const markdown = await read(`<table><tr><td><h2>Left</h2>${prose}<td>${prose}</table>`);
    expect(markdown).toContain("## Left\n\nTides rise");
    expect(markdown).not.toContain("|");
  });

  test("does not repeat a heading that differs from the title only in case", async () => {
    expect(await read(`<title>All About Tides</title><h1>All about tides</h1>${prose}`)).toMatch(
      /^# All About Tides\n\nTides/,
    );
  });

  test("keeps a heading that differs from the title", async () => {
    const html = `<title>Tides explained for all of us</title><article><h1>Tides, explained for us</h1>${prose}`;
    expect(await read(html)).toContain("Tides, explained for us");
  });

  test.each([
    ["just words", "just words"],
    ["<h1>Hi</h1><p>Short.", "## Hi\n\nShort."],
    ['<nav><a href="/a">Only a menu</a></nav>', "[Only a menu](SITE/a)"],
    ["<title>App</title><div id=root></div><script>run()</script>", "App"],
    ["<noscript>Turn on JavaScript</noscript>", "Turn on JavaScript"],
    ["", ""],
  ])("without an article, %j, gives what there is", async (html, markdown) => {
    expect(await read(html)).toBe(markdown);
  });

  test.each([
    ["deep", `${"<div>".repeat(300_000)}first &amp; <script>no()</script><p>last`],
    ["wide", `first &amp;${"<p><b></b>".repeat(200_000)}last`],
  ])("that is very %s comes as plain text", async (_, html) => {
    expect(await read(html)).toBe("first &\nlast");
  });

  test("that multiplies its elements as it is parsed comes as plain text", async () => {
    const unclosed = Array.from({ length: 150 }, (_, n) => `<b id=${n}>`).join("");
    expect(await read(`<p>${unclosed}</p>${"<p>x</p>".repeat(50_000)}`)).toBe("x\n".repeat(50_000).trim());
  });

  test("that would keep the libraries busy for many minutes is stopped, and still read", async () => {
    // Both attempts get a tenth of the time that they ask for.
    const sooner = (code, context, { timeout }) =>
      vm.runInNewContext(code, context, { timeout: timeout / 10 });
    runInNewContext.mockImplementationOnce(sooner).mockImplementationOnce(sooner);
    // Turndown trims inline elements with a pattern that is quadratic on a run of no-break spaces.
    expect(await read(`<p><b>first${"\u00a0".repeat(1_000_000)}last</b>`)).toBe("first last");
  });

  test("keeps every part of an article that is spread over siblings", async () => {
    const parts = Array.from({ length: 12 }, (_, n) => `<div>${prose}<p>Part ${n}, of twelve.</div>`);
    const markdown = await read(`<div id=page>${prose}${parts.join("")}</div>`);
    expect(markdown.match(/Part \d+/g)).toHaveLength(12);
  });

  test("that is an index keeps its links", async () => {
    const links = Array.from({ length: 40 }, (_, n) => `<li><a href="${n}">Chapter number ${n}</a>`);
    const markdown = await read(
      `<div><p>These are the chapters, all of them.</div><div><ul>${links.join("")}</div>`,
    );
    expect(markdown.match(/\(SITE\/docs\/\d+\)/g)).toHaveLength(40);
  });

  test("with odd names and escapes is still reduced to its article", async () => {
    const markdown = await read(
      article(`<p @click="a<b" "=x><o:p>one</o:p> <x"y>&amp;#39; &amp;lt;</x"y><!-- c -->`),
    );
    expect(markdown).toContain("one &#39; &lt;");
    expect(markdown).not.toContain("Buy things");
  });

  test("is recognised without a content type, but not inside plain text", async () => {
    const html = "<!DOCTYPE html><p><b>bold</b>";
    expect(await read(html, "")).toBe("**bold**");
    expect(await read(html, "text/plain")).toBe(html);
  });
});

test.each([
  ["application/json", '{ "id": 12345678901234567890,\n  "html": "<b>_x_</b>" }\n'],
  ["application/problem+json", "{}"],
  ["text/csv", "a,b\r\n1,2\r\n"],
  ["application/octet-stream", "  # really text\n"],
  ["application/x-yaml", "a: [1]"],
])("%s comes as it is", async (type, body) => {
  const { url } = await serveBody(body, type);
  expect((await succeeds(open(), "web_fetch", { url })).text).toBe(body);
});

describe("the character set", () => {
  const bytes = (text) => Buffer.from(text, "latin1");
  const japan = "\x93\xfa\x96\x7b";

  test.each([
    ["the header", bytes("\x80 \x93caf\xe9\x94"), 'text/plain; Charset="windows-1252"', "€ “café”"],
    ["the header, where Latin-1 means windows-1252", bytes("\x80"), "text/html;charset=iso-8859-1", "€"],
    ["the header over <meta>", bytes(`<meta charset=utf-8>${japan}`), "text/html; charset=Shift_JIS", "日本"],
    ["the header, for ISO-2022-JP", bytes("\x1b$BF|K\\\x1b(B"), "text/plain; charset=iso-2022-jp", "日本"],
    ["<meta>", bytes(`<meta charset="shift_jis">${japan}`), "text/html; charset=nonsense", "日本"],
    [
      "http-equiv",
      bytes('<meta http-equiv=content-type content="text/html; charset=koi8-r">\xc4\xc1'),
      "text/html",
      "да",
    ],
    ["a late <meta>", bytes(`<!--${"x".repeat(2000)}--><meta charset=sjis>${japan}`), "text/html", "日本"],
    ["no <meta> in a comment", Buffer.from("<!-- <meta charset=sjis> --><p>é"), "text/html", "é"],
    ["no <meta> that claims UTF-16", Buffer.from("<meta charset=utf-16><p>é"), "text/html", "é"],
    ["a UTF-8 mark over the header", Buffer.from("\ufeffé"), "text/plain; charset=latin1", "é"],
    ["a UTF-16 mark", Buffer.from("\ufeffhé", "utf16le"), "text/plain", "hé"],
    [
      "an XML declaration",
      bytes(`<?xml encoding="sjis"?>${japan}`),
      "text/xml",
      '<?xml encoding="sjis"?>日本',
    ],
    ["valid UTF-8", Buffer.from("<p>日本"), "text/html", "日本"],
    ["invalid UTF-8", bytes("caf\xe9"), "text/plain", "café"],
    ["no <meta> in plain text", Buffer.from("<meta charset=sjis>é"), "text/plain", "<meta charset=sjis>é"],
  ])("is taken from %s", async (_, body, type, text) => {
    expect(await read(body, type)).toBe(text);
  });

  // Each sample has a character from the extensions that browsers accept under this label.
  describe.each([
    ["euc-kr", "c7d1b1db8c63", "한글똠"],
    ["ks_c_5601-1987", "c7d1b1db8c63", "한글똠"],
    ["gbk", "d6d0cec4a2e39439fc36", "中文€😀"],
    ["gb2312", "d6d0cec4e946", "中文镕"],
    ["big5", "a4a4a4e59def8862", "中文嘅Ê\u0304"],
  ])("%s is decoded", (label, hex, text) => {
    const body = Buffer.from(hex, "hex");

    test("by the header", async () => {
      expect(await read(body, `text/plain; charset=${label}`)).toBe(text);
    });

    test("by <meta>", async () => {
      expect(await read(Buffer.concat([bytes(`<meta charset="${label}"><p>`), body]))).toBe(text);
    });
  });

  test.each([
    ["text/html; charset='sjis'", `<p>${japan}`],
    ['text/html; note="a;charset=koi8-r"; charset=sjis', `<p>${japan}`],
    ["html", `<meta charset=sjis><p>${japan}`],
  ])("is found with the header %s", async (type, body) => {
    expect(await read(bytes(body), type)).toBe("日本");
  });
});

test.each([
  ["an image", "x", "image/png"],
  ["a PDF called HTML", "%PDF-1.7\n1 0 obj", "text/html"],
  ["a PNG of no type", Buffer.from("89504e470d0a1a0a", "hex"), ""],
  [
    "bytes called text",
    Buffer.from(Array.from({ length: 999 }, (_, n) => n * 37)),
    "text/plain; charset=utf-8",
  ],
  ["zeros", Buffer.alloc(99), "application/octet-stream"],
])("%s is refused as binary", async (_, body, type) => {
  const { url } = await serveBody(body, type);
  expect(await fails(open(), "web_fetch", { url })).toContain("binary");
});

describe("long content", () => {
  test.each([2, 3, 7])("in parts of %d loses nothing and splits no character", async (pageSize) => {
    const text = "a😀😀 b\n\n😀cd😀😀😀 e";
    const { url } = await serveBody(text, "text/plain");
    const box = open({ pageSize });
    const parts = [];
    for (let start = 0; start !== undefined;) {
      const page = await box.web_fetch(url, start);
      parts.push(page.content);
      start = page.nextStart;
    }
    expect(parts.join("")).toBe(text);
    expect(parts.filter((part) => !part.isWellFormed() || part.length > pageSize)).toEqual([]);
  });

  test("tells the model where to go on, and where the end is", async () => {
    const { url } = await serveBody("abcde😀", "text/plain");
    const box = open({ pageSize: 4 });
    expect((await succeeds(box, "web_fetch", { url })).text).toMatch(/^abcd\n\n\[.*start=4.* of 7/);
    expect((await succeeds(box, "web_fetch", { url, start: 4 })).text).toBe("e😀");
    expect((await succeeds(box, "web_fetch", { url, start: 6 })).text).toBe("😀");
    expect(await fails(box, "web_fetch", { url, start: 7 })).toContain("only 7 characters");
  });

  test("continues in the copy that it began, and starts afresh from 0", async () => {
    const versions = ["aaaa", "bbbb"];
    const { url } = await serve((response) => response.end(versions.shift()));
    const box = open({ pageSize: 2 });
    const parts = [];
    for (const start of [0, 2, 0, 2]) parts.push((await box.web_fetch(url, start)).content);
    expect(parts).toEqual(["aa", "aa", "bb", "bb"]);
  });
});
