import { GoogleGenAI } from "@google/genai";
import { describe, expect, test } from "@jest/globals";
import OpenAI from "openai";
import { Agent, image } from "toolcrib";
import { gemini } from "toolcrib/gemini";
import { openaiChat } from "toolcrib/openai";
import { chat, generateContent, messages, object, recorder, responses, startFake } from "./fakes/apis.js";
import { geminiFetch } from "./fakes/gemini.js";

const oslo = { name: 0, args: { city: "Oslo" } };
const tools = [recorder("weather").tool, recorder("help").tool];

async function run(api, script, settings, { name = undefined, ...options } = {}) {
  const fake = await startFake(api, [...script, { text: "Done." }]);
  const agent = new Agent({
    model: fake.model(settings, name),
    tools,
    instructions: "Be brief.",
    ...options,
  });
  await agent.run("Go.");
  return fake.requests;
}

/** The start of a PNG file, which holds its size. */
function png(width, height) {
  const bytes = Buffer.from("\x89PNG\r\n\x1a\n\0\0\0\rIHDR".padEnd(33, "\0"), "latin1");
  bytes.writeUInt32BE(width, 16);
  bytes.writeUInt32BE(height, 20);
  return image(bytes);
}
const showing = (value) => ({ tools: recorder("show", object({}), () => value).tool });
const show = { calls: [{ name: 0, args: {} }] };

describe("Anthropic", () => {
  test("cache sets breakpoints, and each request starts with the bytes of the one before", async () => {
    const requests = await run(messages, [{ calls: [oslo] }, { calls: [oslo, oslo] }], { cache: "1h" });
    const cache_control = { type: "ephemeral", ttl: "1h" };
    expect(requests[0]).toMatchObject({ cache_control, system: [{ text: "Be brief.", cache_control }] });
    const [one, two, three] = requests.map((body) =>
      JSON.stringify([body.tools, body.system, ...body.messages]).slice(0, -1),
    );
    expect([two.startsWith(one), three.startsWith(two), "cache" in requests[0]]).toEqual([true, true, false]);
  });

  test.each([false, true])("the container of hosted tools goes back (streaming %s)", async (stream) => {
    const container = { id: "box", expires_at: "2020-01-01T00:00:00Z" };
    const content = [{ type: "tool_use", id: "a", name: "weather", input: { city: "Oslo" } }];
    const events = [
      { type: "message_start", message: { content } },
      { type: "message_delta", delta: { stop_reason: "tool_use", container } },
      { type: "message_stop" },
    ];
    const raw = stream ? events : { content, container, stop_reason: "tool_use" };
    const fake = await startFake(messages, [{ raw }, { text: "Done." }, { text: "Again." }]);
    const agent = new Agent({ model: fake.model(), tools, stream });
    await agent.run("Go.");
    await agent.run("It has expired by now.");
    expect(fake.requests.map((body) => body.container)).toEqual([undefined, "box", undefined]);
  });

  test.each([
    [{}, "claude-haiku-4-5-20251001", 8192],
    [{ thinking: { type: "adaptive" } }, "m", 21_000],
    [{}, "claude-opus-5-5", 21_000],
    [{ thinking: { type: "adaptive" }, output_config: { effort: "max" } }, "m", 64_000],
  ])("max_tokens leaves room for adaptive thinking: %j on %s", async (settings, name, expected) => {
    expect((await run(messages, [], settings, { name }))[0].max_tokens).toBe(expected);
  });

  test.each([
    [[png(8000, 10)], false],
    [[png(10, 8001)], true],
    [Array(21).fill(png(2001, 10)), true],
  ])("%#: an image with too many pixels leaves a notice", async (files, isLeftOut) => {
    const [, second] = await run(messages, [show], {}, showing(files));
    expect(JSON.stringify(second).includes("too large")).toBe(isLeftOut);
  });

  test("strict tools in the settings count towards the request's limits", async () => {
    const hosted = Array.from({ length: 19 }, (_, at) => ({
      name: `h${at}`,
      input_schema: object({}),
      strict: true,
    }));
    const [body] = await run(messages, [], { strict: true, tools: hosted, onWarning() {} });
    expect(body.tools.filter(({ strict }) => strict)).toHaveLength(20);
  });
});

describe("toolSearch", () => {
  const settings = { toolSearch: { always: ["help"] } };
  const summary = (body) =>
    body.tools.map(({ name, type, defer_loading = false }) => [name ?? type, defer_loading]);
  const found = (...names) => ({
    type: "tool_search_tool_result",
    tool_use_id: "s",
    content: {
      type: "tool_search_tool_search_result",
      tool_references: names.map((tool_name) => ({ type: "tool_reference", tool_name })),
    },
  });
  const search = {
    type: "server_tool_use",
    id: "s",
    name: "tool_search_tool_bm25",
    input: { query: "rain" },
  };
  const use = { type: "tool_use", id: "a", name: "weather", input: { city: "Oslo" } };

  test("defers tools on Anthropic, and sends its search blocks back without the tools that are gone", async () => {
    const raw = { content: [search, found("weather", "gone"), use], stop_reason: "tool_use" };
    const [first, second] = await run(messages, [{ raw }], settings);
    expect(summary(first)).toEqual([
      ["weather", true],
      ["help", false],
      ["tool_search_tool_bm25", false],
    ]);
    expect(second.messages[1].content).toEqual([search, found("weather"), use]);
  });

  test("defers tools on Responses, and sends its search items back", async () => {
    const output = [
      { type: "tool_search_call", id: "ts", call_id: null, execution: "server", arguments: {} },
      {
        type: "tool_search_output",
        id: "to",
        call_id: null,
        execution: "server",
        tools: [{ name: "weather" }],
      },
      {
        type: "function_call",
        call_id: "a",
        name: "weather",
        namespace: "weather",
        arguments: '{"city":"Oslo"}',
      },
    ];
    const [first, second] = await run(responses, [{ raw: { output } }], settings);
    expect(summary(first)).toEqual([
      ["weather", true],
      ["help", false],
      ["tool_search", false],
    ]);
    expect(second.input.slice(1, 4)).toEqual(output);
  });
});

describe("Gemini", () => {
  test("gets the flag for hosted tools beside functions", async () => {
    const [body] = await run(generateContent, [], { tools: [{ googleSearch: {} }] });
    expect(body.toolConfig).toEqual({ includeServerSideToolInvocations: true });
  });

  test("2.5 gets a tool's files after the function response", async () => {
    const [, body] = await run(
      generateContent,
      [show],
      {},
      { name: "gemini-2.5-flash", ...showing(png(1, 1)) },
    );
    expect(body.contents[2].parts.map((part) => Object.keys(part)[0])).toEqual([
      "functionResponse",
      "text",
      "inlineData",
    ]);
    expect(body.contents[2].parts[0].functionResponse).not.toHaveProperty("parts");
  });

  test("is asked again after a 503, though its client was given no retries", async () => {
    const fake = await startFake(generateContent, [{ status: 503 }, { text: "Done." }]);
    const client = new GoogleGenAI({
      apiKey: "test",
      vertexai: false,
      httpOptions: { baseUrl: fake.url, fetch: geminiFetch },
    });
    expect((await new Agent({ model: gemini(client, "m") }).run("Go.")).text).toBe("Done.");
  });
});

test("a client with Ollama's port gets constraints in the descriptions", async () => {
  const bodies = [];
  const fetch = async (_, { body }) => (
    bodies.push(JSON.parse(body)),
    Response.json(chat.reply({ text: "Hi.", calls: [] }))
  );
  const client = new OpenAI({ baseURL: "http://localhost:11434/v1", apiKey: "none", fetch });
  const { tool } = recorder("t", object({ days: { type: "integer", maximum: 14 } }));
  await new Agent({ model: openaiChat(client, "m"), tools: tool }).run("Go.");
  expect(bodies[0].tools[0].function.parameters.properties.days.description).toBe("(maximum: 14)");
});
