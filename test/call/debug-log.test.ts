import { expect, test } from "@jest/globals";
import { spawnSync } from "node:child_process";
import { root } from "../run-example.js";

const PROGRAM = `
import { Agent, defineTool, LLMError, toToolBox } from "toolcrib";
import { scriptedModel } from "toolcrib/testing";
const pay = defineTool({
  name: "pay",
  description: "Pays.",
  parameters: { type: "object", properties: { amount: { type: "number" } }, required: ["amount"] },
  needsApproval: ({ amount }) => amount > 100,
  execute({ amount }, { data }) {
    if (amount === 0) throw new LLMError(data);
    return data;
  },
});
const inner = toToolBox(pay);
const tools = { definitions: () => inner.definitions(), call: (...call) => inner.call(...call) };
const calls = ["5", 0, 500, undefined].map((amount) => ({ name: "pay", args: { amount } }));
const model = scriptedModel([{ calls: [...calls, { name: "p\\n\\u001b[2J%s" }] }, { text: "Done." }]);
await new Agent({ model, tools, data: "SECRET", concurrency: 1 }).run("Go.");`;

function printedWith(DEBUG) {
  const options = { cwd: root, env: { ...process.env, DEBUG }, encoding: "utf8" } as const;
  const { stdout, stderr, status } = spawnSync(
    process.execPath,
    ["--input-type=module", "-e", PROGRAM],
    options,
  );
  expect([status, stdout]).toEqual([0, ""]);
  return stderr.replace(/\d+ ms/g, "N ms");
}

test("DEBUG=toolcrib prints one line for each call, without results or the caller's data", () => {
  expect(printedWith("express:*,toolcrib").split("\n")).toEqual([
    "toolcrib: pay ok in N ms: repaired scalar-type /amount",
    "toolcrib: pay llm in N ms",
    "toolcrib: pay denied in N ms: The call was denied: it needs approval, and nobody is there to give it.",
    expect.stringMatching(/^toolcrib: pay invalid-arguments in N ms: .*amount: /),
    expect.stringMatching(/^toolcrib: p \[2J%s not-found in N ms: /),
    "",
  ]);
});

test("another DEBUG prints nothing", () => expect(printedWith("*,-toolcrib")).toBe(""));
