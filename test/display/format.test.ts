import { afterEach, beforeEach, describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { marked } from "marked";
import { stripVTControlCharacters } from "node:util";
import { Agent, defineTool, escapeMarkdown, formatInput, formatOutput, image, prefixed } from "toolcrib";
import { ToolError, ToolResult } from "toolcrib";
import { scriptedModel } from "toolcrib/testing";

const STYLES = ["plain", "ansi", "markdown"];
const call = { name: "forecast", args: { city: "Oslo", days: [1, 2] } };
const success = (value) => ToolResult.success("forecast", value, { text: "for the model" });
const failure = (text, cause?) => ToolResult.failure("forecast", new ToolError("llm", text, { cause }));
const toolWith = (display) =>
  defineTool({ name: "forecast", description: "d", parameters: { type: "object" }, execute() {}, display });

const { NO_COLOR = "" } = process.env;
beforeEach(() => void delete process.env.NO_COLOR);
afterEach(() => void (process.env.NO_COLOR = NO_COLOR));

describe("by default", () => {
  test.each([
    [call.args, 'forecast(city: "Oslo", days: [1, 2])'],
    ['{"at":{"x y":null}}', 'forecast(at: { "x y": null })'],
    ['{"city":', 'forecast("{\\"city\\":")'],
    ["", "forecast()"],
    [undefined, "forecast()"],
  ])("the arguments %j are shown as %s", (args, text) => {
    expect(formatInput({ name: "forecast", args })).toBe(text);
  });

  test.each([
    [{ high: 4, at: new Date(0) }, '{ high: 4, at: "1970-01-01T00:00:00.000Z" }'],
    [[new Set([1n]), new Map([["a", true]]), Buffer.alloc(9)], '[["1"], { a: true }, "AAAAAAAAAAAA"]'],
    ["Rain,\r\nthen sun.\n", "Rain,\n  then sun."],
    ["", '""'],
    [undefined, "for the model"],
  ])("a value is shown briefly (%#)", (value, text) => {
    expect(formatOutput(success(value))).toBe(`forecast → ${text}`);
  });

  test("media are named, not printed", () => {
    const result = ToolResult.success("chart", ["Rain.", image("A".repeat(8000), "image/png")]);
    expect(formatOutput(result)).toBe("chart → Rain. [image: image/png, 6 kB]");
  });

  test("a failure shows its kind and text, and not its cause", () => {
    expect(formatOutput(failure("No city.", "secret"))).toBe("forecast failed (llm): No city.");
  });

  test("Markdown puts values in code", () => {
    expect(formatInput(call, "markdown")).toBe('**forecast** `city: "Oslo", days: [1, 2]`');
    expect(formatOutput(success("a\nb"), "markdown")).toBe("**forecast** →\n\n```\na\nb\n```");
  });

  test("ANSI is the plain text in colour, unless NO_COLOR is set", () => {
    const long = success({ rows: Array(500).fill({ text: "x".repeat(99) }) });
    const both = (style) =>
      formatInput(call, style) + formatOutput(long, style) + formatOutput(failure("No."), style);
    expect(both("ansi")).toContain("\x1b[");
    expect(stripVTControlCharacters(both("ansi"))).toBe(both("plain"));
    process.env.NO_COLOR = "1";
    expect(both("ansi")).toBe(both("plain"));
  });

  test("bad input is named", () => {
    expect(() => formatInput("forecast", call.args)).toThrow(/takes a call/);
    expect(() => formatOutput({ high: 4 })).toThrow(/takes a ToolResult/);
    expect(() => formatInput(call, "html")).toThrow(/`style` must be/);
    expect(() => formatInput(call, { maxChars: 0 })).toThrow(/`maxChars` must be/);
  });
});

describe("shortening", () => {
  let deep = {};
  for (let level = 0; level < 50_000; level++) deep = { deep };

  test.each([
    ["a long string", "x".repeat(1e6)],
    ["a string of control codes", "\x1b".repeat(1e4)],
    ["many lines", "x\n".repeat(1e5)],
    ["a long list", Array(1e5).fill("item")],
    ["many keys", Object.fromEntries(Array.from({ length: 1e4 }, (_, n) => [`key${n}`, n]))],
    ["a long key", { ["k".repeat(1e5)]: 1 }],
    ["a deep value", deep],
  ])("cuts %s and says so, keeping the arguments after it", (_kind, value) => {
    const input = formatInput({ name: "save", args: { value, path: "/etc/hosts" } });
    expect(input).toContain('path: "/etc/hosts"');
    for (const text of [input, formatOutput(success(value))]) {
      expect(text).toContain("…");
      expect(text.length).toBeLessThan(500);
      expect(text.split("\n").length).toBeLessThanOrEqual(10);
    }
  });

  test("leaves whole what fits, and everything when maxChars is Infinity", () => {
    const [fits, huge] = ["x".repeat(380), "x\n".repeat(9000)];
    expect(formatInput({ name: "f", args: { fits } })).toBe(`f(fits: "${fits}")`);
    const all = formatInput({ name: "f", args: { huge } }, { maxChars: Infinity });
    expect(all).toBe(`f(huge: ${JSON.stringify(huge)})`);
  });

  test("does not split a character", () => {
    expect(formatOutput(success("😀😀😀"), { maxChars: 3 })).toBe("forecast → 😀… (4 more characters)");
  });

  test("marks a cycle and a getter that throws, but not a value that is merely repeated", () => {
    const twice = { n: 1 };
    const value = { a: twice, b: twice, bad: { toJSON: () => JSON.parse("") } };
    value.self = value;
    Object.defineProperty(value, "getter", { enumerable: true, get: () => JSON.parse("") });
    expect(formatInput({ name: "forecast", args: value })).toBe(
      "forecast(a: { n: 1 }, b: { n: 1 }, bad: [unreadable], self: [circular], getter: [unreadable])",
    );
  });
});

describe("text from a model or a tool", () => {
  const pieces = [
    ...["\x1b[2J", "\x1b[8m", "\x1b]0;t\x07", "\r", "\b", "\0", "\x7f", "\x9b", "\u202e", "\u2066", "\u2028"],
    ...[
      "`",
      "```",
      "~~~",
      "**",
      "_",
      "a",
      " ",
      "    ",
      "\t",
      "\n",
      "\n\n",
      "# ",
      "- ",
      "1. ",
      "> ",
      "===",
      "|",
      "\\",
    ],
    ...["<b>", "<!--", "&lt;", "[a](b)", "![a](b)", "https://a.example", "www.a.example", "a@a.example"],
  ];
  const hostile = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => parts.join(""));
  const tools = toolWith({ input: ({ text }) => text });
  const renderings = (text, style) => [
    formatInput({ name: text, args: { [text]: text } }, style),
    formatInput({ name: "f", args: text }, style),
    formatInput({ name: "forecast", args: { text } }, { style, tools }),
    formatOutput({ ...success(text), name: text }, style),
    formatOutput(success([{ [text]: text }]), style),
    formatOutput(failure(text), style),
  ];
  const tagsOf = (markdown) => marked.parse(markdown).match(/(?<=<)[^/\s>]+/g) ?? [];
  const holds = (check) => fc.assert(fc.property(hostile, check), { numRuns: 300, seed: 1 });

  test.each(STYLES)("holds no live control code in %s", (style) => {
    // eslint-disable-next-line no-control-regex
    const [ownColours, control] = [/\x1b\[([012]|3[123])m/g, /[\0-\x08\x0b-\x1f\x7f-\x9f\u202e\u2066\u2028]/];
    holds((text) => {
      const all = renderings(text, style).join();
      expect(style === "ansi" ? all.replace(ownColours, "") : all).not.toMatch(control);
    });
  });

  test("makes no Markdown or HTML element", () => {
    holds((text) => {
      for (const markdown of renderings(text, "markdown")) {
        expect(tagsOf(markdown).join(" ")).toMatch(/^(p (strong|code)( code| pre code)?|(p|br| )*)$/);
      }
    });
  });

  test("reads as itself after escapeMarkdown", () => {
    const text = "1. *a* _b_ snake_case [c](d) `e` ~f~ www.example.com \\";
    expect(marked.parse(escapeMarkdown(text))).toBe(`<p>${text}</p>\n`);
  });
});

describe("a tool's own display", () => {
  const perStyle = (what) =>
    Object.fromEntries(STYLES.map((style) => [style, (x) => `*${what(x)}* ${style}`]));

  test.each(STYLES)("overrides the call and the result in %s, through an agent and a prefix", (style) => {
    const own = toolWith({ input: perStyle((args) => args.city), output: perStyle((value) => value.high) });
    const { tools } = new Agent({ model: scriptedModel([]), tools: prefixed(own, "my_") });
    const [{ name }] = tools.definitions();
    expect(formatInput({ name, args: '{"city":"Oslo"}' }, { style, tools })).toBe(`*Oslo* ${style}`);
    expect(formatOutput(ToolResult.success(name, { high: 4 }), { style, tools })).toBe(`*4* ${style}`);
  });

  test("is taken for plain text unless it asks for the style", () => {
    const render = (input) => formatInput(call, { style: "markdown", tools: toolWith({ input }) });
    expect(render(({ city }) => `*${city}*`)).toBe("\\*Oslo\\*");
    expect(render(({ city }, style) => `*${city}* ${style}`)).toBe("*Oslo* markdown");
  });

  test.each([
    ["has no such style", { markdown: () => "own" }],
    ["throws", ({ missing }) => missing.name],
    ["gives no string", () => 5],
  ])("gives way to the default if it %s", (_why, renderers) => {
    const tools = toolWith({ input: renderers, output: renderers });
    expect(formatInput(call, { tools })).toBe(formatInput(call));
    expect(formatOutput(success({}), { tools })).toBe(formatOutput(success({})));
  });

  test("is not used for a failure", () => {
    expect(formatOutput(failure("No."), { tools: toolWith({ output: () => "own" }) })).toContain("No.");
  });

  test("keeps its own colours, but lends none to a value, and follows NO_COLOR", () => {
    const options = {
      style: "ansi",
      tools: toolWith({ output: { ansi: ([text]) => `\x1b[35m${text}\x1b[0m` } }),
    };
    expect(formatOutput(success(["Oslo\r"]), options)).toBe("\x1b[35mOslo\\u000d\x1b[0m");
    for (const value of [["\x1b[8mOslo"], new Set(["\x1b[8mOslo"])]) {
      expect(formatOutput(success(value), options)).not.toContain("\x1b[8m");
    }
    process.env.NO_COLOR = "1";
    expect(formatOutput(success(["Oslo"]), options)).not.toContain("\x1b");
  });
});
