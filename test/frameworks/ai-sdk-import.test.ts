import { expect, test } from "@jest/globals";
import { jsonSchema, tool } from "ai";
import { Agent } from "toolcrib";
import { fromAISDKTools } from "toolcrib/ai-sdk";
import { scriptedModel } from "toolcrib/testing";
import { z } from "zod";
import { z as z3 } from "zod/v3";
import { PNG } from "./behaviours.js";

const echo = (inputSchema, more = {}) =>
  fromAISDKTools({ t: tool({ inputSchema, execute: (input) => input, ...more }) });
const even = (value) =>
  value.n % 2 === 0
    ? { success: true, value: { n: value.n * 100 } }
    : { success: false, error: new Error("odd") };

test.each([
  [
    "zod 4",
    z.object({
      n: z
        .number()
        .refine((n) => n % 2 === 0, "odd")
        .transform((n) => n * 100),
    }),
  ],
  [
    "zod 3",
    z3.object({
      n: z3
        .number()
        .refine((n) => n % 2 === 0, "odd")
        .transform((n) => n * 100),
    }),
  ],
  ["jsonSchema", jsonSchema({ type: "object", properties: { n: { type: "number" } } }, { validate: even })],
])("a schema from %s validates and transforms, after our repair", async (_, schema) => {
  const box = echo(schema);
  expect((await box.call("t", "{n: '2'}")).value).toEqual({ n: 200 });
  expect(await box.call("t", { n: 3 })).toMatchObject({
    error: { kind: "invalid-arguments" },
    text: expect.stringContaining("odd"),
  });
});

test("in our agent, a tool gets its context and pauses by its own needsApproval", async () => {
  const runs = [];
  const tools = echo(z.object({ cents: z.number() }), {
    contextSchema: z.object({ limit: z.number() }),
    needsApproval: ({ cents }, { context }) => cents > context.limit,
    execute: ({ cents }, { context, abortSignal }) => runs.push([cents, context, abortSignal.aborted]),
  });
  const calls = [5, 500].map((cents) => ({ id: `c${cents}`, name: "t", args: { cents } }));
  const agent = new Agent({
    model: scriptedModel([{ calls }, { text: "Done." }]),
    tools,
    approve: () => "later",
  });
  const data = { limit: 100 };
  expect((await agent.run("Go.", { data })).pending).toMatchObject([{ callId: "c500" }]);
  await agent.resume({ c500: true }, { data });
  expect(runs).toEqual([
    [5, data, false],
    [500, data, false],
  ]);
  expect((await tools.call("t", { cents: 1 }, { onError() {} })).ok).toBe(false);
});

test("a generator's last value is the result, and only what toModelOutput gives leaves", async () => {
  const box = echo(z.object({}), {
    async *execute() {
      yield { status: "working" };
      yield { status: "done", token: "SECRET" };
    },
    toModelOutput: ({ output }) => ({
      type: "content",
      value: [
        { type: "text", text: output.status },
        { type: "file", mediaType: "image/png", data: { type: "data", data: PNG } },
      ],
    }),
  });
  const result = await box.call("t", {}, { serialize: (given) => given });
  expect(result).toMatchObject({ text: "done", content: [{ type: "image", data: PNG }] });
  expect(JSON.stringify({ ...result })).not.toContain("SECRET");
});

test.each([
  [{ execute: undefined }, /`t` is run or defined by the provider or the page/],
  [{ description: () => "Now." }, /computes its description/],
  [{ inputSchema: jsonSchema(Promise.resolve({ type: "object" })) }, /loads its schema late/],
])("a tool with %p is refused", (more, message) => {
  expect(() => echo(z.object({}), more)).toThrow(message);
});
