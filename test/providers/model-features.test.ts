import { describe, expect, test } from "@jest/globals";
import { Agent, audio, document, image } from "toolcrib";
import {
  APIS,
  chat,
  generateContent,
  messages,
  object,
  recorder,
  responses,
  startFake,
} from "./fakes/apis.js";
import { chunk } from "./fakes/chat.js";

const oslo = { name: 0, args: { city: "Oslo" } };
const PNG = btoa("\x89PNG picture");
const PDF = btoa("%PDF report");
const { tool } = recorder("the weather");

/** One request to a model. `reasoning` and `texts` are what it passed to its listeners. */
async function generate(api, turn, { stream = false, ...request } = {}) {
  const fake = await startFake(api, [turn]);
  const [reasoning, texts] = [[], []];
  const response = await fake.model().generate({
    messages: [{ role: "user", text: "Go." }],
    tools: [],
    onReasoning: (text) => reasoning.push(text),
    onText: stream ? (text) => texts.push(text) : undefined,
    ...request,
  });
  return { response, reasoning: reasoning.join(""), texts: texts.join(""), body: fake.requests[0] };
}

describe("tool choice", () => {
  const allowed = { mode: "required", tools: [] };
  const choiceOf = (body) => body.tool_choice ?? body.toolConfig?.functionCallingConfig;

  test.each([
    [chat, { tool_choice: "required" }, "auto"],
    [chat, { tool_choice: "none" }, "none"],
    [
      chat,
      { tool_choice: { type: "allowed_tools", allowed_tools: allowed } },
      { type: "allowed_tools", allowed_tools: { mode: "auto", tools: [] } },
    ],
    [responses, { tool_choice: { type: "function", name: "a" } }, "auto"],
    [
      responses,
      { tool_choice: { type: "allowed_tools", ...allowed } },
      { type: "allowed_tools", mode: "auto", tools: [] },
    ],
    [
      messages,
      { tool_choice: { type: "any", disable_parallel_tool_use: true } },
      { type: "auto", disable_parallel_tool_use: true },
    ],
    [
      generateContent,
      { toolConfig: { functionCallingConfig: { mode: "ANY", allowedFunctionNames: ["a"] } } },
      { mode: "AUTO" },
    ],
  ])("%#: a setting forces the first step of each run, and no other", async (api, settings, later) => {
    const fake = await startFake(api, [{ calls: [oslo] }, { text: "Rain." }, { text: "Yes." }]);
    const agent = new Agent({ model: fake.model(settings), tools: tool });
    await agent.run("Weather?");
    await agent.run("Sure?");
    expect(fake.requests.map(choiceOf)).toEqual([choiceOf(settings), later, choiceOf(settings)]);
  });

  test.each(APIS)("$name gets a step's choice under the tool's name on the wire", async (api) => {
    const fake = await startFake(api, [{ calls: [oslo] }, { text: "Rain." }]);
    const prepareStep = ({ index }) => ({ toolChoice: index === 0 ? { name: "the weather" } : "none" });
    await new Agent({ model: fake.model(), tools: tool, prepareStep }).run("Weather?");
    const [first, second] = fake.requests.map((body) => JSON.stringify(choiceOf(body)));
    expect(first).toContain(api.toolNames(fake.requests[0])[0]);
    expect(second).toMatch(/none/i);
  });

  test("a choice of a tool that is not offered is an error", async () => {
    await expect(generate(chat, {}, { toolChoice: { name: "gone" } })).rejects.toThrow(
      /`gone`, which is not among/,
    );
  });
});

describe.each(APIS)("files in a prompt for $name", (api) => {
  const prompt = (text, ...content) => ({ messages: [{ role: "user", text, content }] });

  test("are sent, with or without text", async () => {
    const csv = document(new TextEncoder().encode("a,b"), "text/csv");
    const sent = JSON.stringify(
      (await generate(api, {}, prompt("What is this?", image(PNG), document(PDF), csv))).body,
    );
    for (const part of [PNG, PDF, "What is this?", "a,b"]) expect(sent).toContain(part);
    expect(JSON.stringify((await generate(api, {}, prompt("", image(PNG)))).body)).not.toContain("no text");
  });

  test("are an error if the API cannot take them", async () => {
    await expect(generate(api, {}, prompt("Hear.", audio("AAAA", "audio/flac")))).rejects.toThrow(
      /cannot be sent.*audio\/flac/,
    );
  });
});

describe("reasoning", () => {
  const summary = { type: "reasoning", summary: [{ type: "summary_text", text: "Hm." }] };
  const thinking = [{ type: "thinking", thinking: [{ type: "text", text: "Hm." }] }];
  const completion = (message) => ({ choices: [{ message, finish_reason: "stop" }] });

  test.each([
    [messages, { text: "Yes." }, false, "thought 1"],
    [messages, { text: "Yes." }, true, "thought 1"],
    [generateContent, { text: "Yes." }, false, "Let me think."],
    [generateContent, { text: "Yes." }, true, "Let me think."],
    [
      responses,
      { raw: { output: [summary, ...responses.reply({ text: "Yes.", calls: [] }).output.slice(1)] } },
      false,
      "Hm.",
    ],
    [
      responses,
      {
        raw: [
          { type: "response.reasoning_summary_text.delta", delta: "Hm." },
          ...responses.events({ text: "Yes.", calls: [] }),
        ],
      },
      true,
      "Hm.",
    ],
    [
      chat,
      { raw: completion({ content: "Yes.", reasoning: "Hm.", reasoning_content: "Hm." }) },
      false,
      "Hm.",
    ],
    [chat, { raw: [chunk({ content: thinking }), chunk({ content: "Yes." }, "stop")] }, true, "Hm."],
    [chat, { raw: completion({ content: "Hm.\n</think>\n\nYes." }) }, false, "Hm."],
    [
      chat,
      { raw: [..."<think>Hm.</think>\n\nYes."].map((content) => chunk({ content }, "stop")) },
      true,
      "Hm.",
    ],
  ])("%#: reaches onReasoning once, and is no part of the text", async (api, turn, stream, expected) => {
    const { reasoning, texts, response } = await generate(api, turn, { stream });
    expect([reasoning, response.message.text, texts]).toEqual([expected, "Yes.", stream ? "Yes." : ""]);
  });
});

describe("a response", () => {
  const head = { id: "r1", model: "m-2" };
  const counts = { inputTokens: 10, outputTokens: 8, cacheReadTokens: 4, reasoningTokens: 5 };
  const choices = [{ message: { content: "" }, finish_reason: "stop" }];
  const details = {
    prompt_tokens_details: { cached_tokens: 4 },
    completion_tokens_details: { reasoning_tokens: 5 },
  };

  test.each([
    [
      "OpenAI Chat",
      chat,
      { ...head, choices, usage: { prompt_tokens: 10, completion_tokens: 8, total_tokens: 18, ...details } },
      counts,
    ],
    [
      "xAI",
      chat,
      { ...head, choices, usage: { prompt_tokens: 10, completion_tokens: 3, total_tokens: 18, ...details } },
      counts,
    ],
    ["a local server", chat, { ...head, choices }, { inputTokens: 0, outputTokens: 0 }],
    [
      "OpenAI Responses",
      responses,
      {
        ...head,
        output: [],
        usage: {
          input_tokens: 10,
          output_tokens: 8,
          input_tokens_details: { cached_tokens: 4 },
          output_tokens_details: { reasoning_tokens: 5 },
        },
      },
      counts,
    ],
    [
      "Anthropic",
      messages,
      {
        ...head,
        content: [],
        usage: {
          input_tokens: 4,
          output_tokens: 8,
          cache_read_input_tokens: 4,
          cache_creation_input_tokens: 2,
          output_tokens_details: { thinking_tokens: 5 },
        },
      },
      { ...counts, cacheWriteTokens: 2 },
    ],
    [
      "Gemini",
      generateContent,
      {
        responseId: "r1",
        modelVersion: "m-2",
        candidates: [{}],
        usageMetadata: {
          promptTokenCount: 10,
          candidatesTokenCount: 3,
          thoughtsTokenCount: 5,
          cachedContentTokenCount: 4,
        },
      },
      counts,
    ],
  ])("from %s has its id, its model and the counts that were reported", async (_, api, raw, usage) => {
    const { response } = await generate(api, { raw });
    expect([response.id, response.model, response.usage]).toEqual(["r1", "m-2", usage]);
  });
});

describe("structured output", () => {
  const output = object({ sail: { type: "boolean" }, why: { type: "string" } }, ["sail"]);
  const formatOf = (body) =>
    body.response_format?.json_schema.schema ??
    body.text?.format.schema ??
    body.output_config?.format.schema ??
    body.generationConfig?.responseJsonSchema;

  async function run(api, script, { settings = {}, tools = [], name = undefined } = {}) {
    const fake = await startFake(api, script);
    const result = await new Agent({ model: fake.model(settings, name), tools, repair: false }).run("Sail?", {
      output,
    });
    return { output: result.output, formats: fake.requests.map(formatOf) };
  }
  const answer = { text: '{"sail":true}' };

  test.each(APIS)("$name gets the schema, unless that is turned off", async (api) => {
    expect((await run(api, [answer])).formats).toMatchObject([{ properties: { sail: { type: "boolean" } } }]);
    expect((await run(api, [answer], { settings: { structuredOutput: false } })).formats).toEqual([
      undefined,
    ]);
  });

  test.each([chat, responses])("$name: null for an optional property is read as absent", async (api) => {
    expect((await run(api, [{ text: '{"sail":true,"why":null}' }])).output).toEqual({ sail: true });
  });

  test.each(APIS)("$name is asked again without a format that it refuses", async (api) => {
    const script = [
      { status: 400, message: "This model does not support response_format." },
      { text: "{}" },
      answer,
    ];
    expect((await run(api, script)).formats.map(Boolean)).toEqual([true, false, false]);
  });

  test("is not sent beside tools where it would keep the model from calling them", async () => {
    const isSent = async (api, more) =>
      Boolean((await run(api, [answer], { tools: [tool], ...more })).formats[0]);
    expect(await isSent(chat, {})).toBe(false);
    expect(await isSent(chat, { settings: { structuredOutput: true } })).toBe(true);
    expect(await isSent(generateContent, { name: "gemini-2.5-flash" })).toBe(false);
    expect(await isSent(generateContent, { name: "gemini-3-pro" })).toBe(true);
  });

  test("counts towards Anthropic's limits on strict schemas", async () => {
    const optional = Object.fromEntries(
      Array.from({ length: 24 }, (_, at) => [`p${at}`, { type: "string" }]),
    );
    const tools = [recorder("wide", object(optional, [])).tool];
    expect((await run(messages, [answer], { tools, settings: { strict: true } })).formats).toEqual([
      undefined,
    ]);
  });
});
