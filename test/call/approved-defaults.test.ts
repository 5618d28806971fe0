import { expect, test } from "@jest/globals";
import { zodSchema } from "ai";
import { Agent, defineTool } from "toolcrib";
import { fromAISDKTools } from "toolcrib/ai-sdk";
import { scriptedModel } from "toolcrib/testing";
import { z } from "zod";

const key = z.uuid().default(() => crypto.randomUUID());

test.each([
  ["its own transform", z.object({ key: key.transform((text) => `k-${text}`) })],
  ["a transform of the object", z.object({ key }).transform((args) => ({ id: `k-${args.key}` }))],
])("a computed default under %s is shown, and runs as it was approved", async (_, parameters) => {
  const runs = [];
  const execute = (args) => runs.push(...Object.values(args));
  const tools = defineTool({ name: "pay", description: "Pay.", parameters, needsApproval: true, execute });
  const model = scriptedModel([{ calls: [{ name: "pay", args: {} }] }, { text: "Done." }]);
  const agent = new Agent({ model, tools, approve: () => "later" });
  const [{ callId, args }] = (await agent.run("Go.")).pending;
  await agent.resume({ [callId]: true });
  expect(runs).toEqual([`k-${args.key}`]);
});

test.each([
  ["zod", (schema) => schema],
  ["a schema that keeps its JSON Schema", zodSchema],
])("each approved call of an AI SDK tool with %s has its own computed default", async (_, wrap) => {
  const box = fromAISDKTools({ pay: { inputSchema: wrap(z.object({ key })), execute: ({ key }) => key } });
  const shown = [];
  const options = { needsApproval: true, approve: ({ args }) => shown.push(args.key) > 0 };
  const ran = [(await box.call("pay", {}, options)).value, (await box.call("pay", {}, options)).value];
  expect([new Set(ran).size, shown]).toEqual([2, ran]);
});
