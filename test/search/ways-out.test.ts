// The three wrappers over MCP and in the frameworks.
import { describe, expect, test } from "@jest/globals";
import { RunContext } from "@openai/agents";
import { toAISDKTools } from "toolcrib/ai-sdk";
import { codeMode } from "toolcrib/code";
import { toLangChainTools } from "toolcrib/langchain";
import { serveHttp } from "toolcrib/mcp";
import { toOpenAIAgentsTools } from "toolcrib/openai-agents";
import { largeResults } from "toolcrib/results";
import { searchable } from "toolcrib/search";
import { simple } from "../call/tools.js";
import { closing, ERAS, officialClient, overHttp } from "../mcp/support.js";

process.env.LANGSMITH_TRACING = process.env.LANGCHAIN_TRACING_V2 = "false";

const output = { type: "object", properties: { lines: { type: "string" } }, required: ["lines"] };
const report = simple("report", ({ n }) => ({ lines: `${"x".repeat(n)}END` }), { output });
const wrapAll = (source) =>
  largeResults(codeMode(searchable(source, { always: ["report"] })), { maxResultChars: 1000 });
const handleIn = (text) => /handle "(\w+)"/.exec(text)[1];

async function mcpCaller(url, headers = {}) {
  const client = await officialClient("modern", overHttp(url, headers));
  await client.listTools();
  return async (name, args) => (await client.callTool({ name, arguments: args })).content[0].text;
}

const CALLERS = {
  MCP: async (box) => mcpCaller(closing(await serveHttp(box)).url),
  "the AI SDK": (box) => async (name, args) =>
    (await toAISDKTools(box)[name].execute(args, { toolCallId: "c", messages: [] })).text,
  LangChain: (box) => (name, args) =>
    toLangChainTools(box)
      .find((tool) => tool.name === name)
      .invoke(args),
  "the OpenAI Agents SDK": (box) => (name, args) =>
    toOpenAIAgentsTools(box)
      .find((tool) => tool.name === name)
      .invoke(new RunContext(), JSON.stringify(args)),
};

test.each(Object.keys(CALLERS))("a model can search, call, run code and page through %s", async (way) => {
  const call = await CALLERS[way](wrapAll(report));
  expect(await call("search_tools", { query: "reports" })).toContain("report(args?: { n?: number })");
  expect(await call("call_tool", { name: "report", args: { n: "1" } })).toBe('{"lines":"xEND"}');
  expect(await call("run_code", { code: "return (await tools.report({ n: 5000 })).lines.length" })).toBe(
    "5003",
  );
  const handle = handleIn(await call("report", { n: 5000 }));
  expect(await call("read_result", { handle, offset: 5009 })).toBe('xEND"}');
});

test("one MCP user cannot read another's result", async () => {
  const authenticate = (request) => ({ user: request.headers.get("x-user") });
  const { url } = closing(await serveHttp(wrapAll(report), { authenticate }));
  const [kim, eve] = await Promise.all(["kim", "eve"].map((user) => mcpCaller(url, { "x-user": user })));
  const handle = handleIn(await kim("report", { n: 5000 }));
  expect(await eve("read_result", { handle })).toMatch(/^No result has this handle/);
  expect(await kim("read_result", { handle, find: "end" })).toContain("xEND");
});

describe("a searched call that needs approval", () => {
  function guarded() {
    const ran = [];
    return { ran, box: wrapAll([report, simple("wipe", ({ n }) => ran.push(n), { needsApproval: true })]) };
  }
  const args = { name: "wipe", args: { n: 3 } };

  test.each(ERAS)("is shown to the user of a %s MCP client under its real name", async (era) => {
    const { ran, box } = guarded();
    const { url } = closing(await serveHttp(box, { askUser: true }));
    const client = await officialClient(era, overHttp(url), { capabilities: { elicitation: {} } });
    const asked = [];
    client.setRequestHandler("elicitation/create", ({ params }) => {
      asked.push(params.message);
      return { action: "accept", content: {} };
    });
    await client.callTool({ name: "call_tool", arguments: args });
    expect([asked, ran]).toEqual([[expect.stringMatching(/"wipe".*"n": 3/s)], [3]]);
  });

  test("pauses in a framework's dry run, which runs neither the tool nor any code", async () => {
    const { ran, box } = guarded();
    const options = { toolCallId: "c", messages: [] };
    const pausing = toAISDKTools(box, { approve: () => "later" });
    expect(await pausing.call_tool.needsApproval(args, options)).toBe(true);
    const approving = toAISDKTools(box, { approve: () => true });
    expect(await approving.run_code.needsApproval({ code: "await tools.wipe({ n: 1 })" }, options)).toBe(
      false,
    );
    expect(ran).toEqual([]);
  });
});
