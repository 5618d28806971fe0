import { afterEach, describe, expect, jest, test } from "@jest/globals";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler as sdkHandler, McpServer } from "@modelcontextprotocol/server";
import { connectMcp, createMcpHandler } from "toolcrib/mcp";
import { closing, ERAS, listen, tool } from "./support.js";

afterEach(() => void jest.useRealTimers());

describe.each(ERAS)("in the %s era", (protocol) => {
  test("_meta and the trace context are sent, and a result's _meta is handed over", async () => {
    const handler = sdkHandler(() => {
      const server = new McpServer({ name: "theirs", version: "1" });
      server.registerTool("meta", {}, ({ mcpReq }) => ({
        content: [],
        structuredContent: mcpReq._meta,
        _meta: { cost: 3 },
      }));
      return server;
    });
    const costs: unknown[] = [];
    const box = closing(
      await connectMcp({
        url: (await listen(toNodeHandler(handler))).url,
        protocol,
        meta: ({ name, data }) => ({ tenant: `${data} calls ${name}` }),
        onResultMeta: ({ cost }, { data }) => costs.push([data, cost]),
      }),
    );
    const traceContext = { traceparent: "incoming" };
    const current = await box.call(
      "meta",
      {},
      { data: "ada", traceContext, injectTraceContext: () => ({ traceparent: "current" }) },
    );
    expect(current.json).toMatchObject({ tenant: "ada calls meta", traceparent: "current" });
    expect(costs).toEqual([["ada", 3]]);
    expect((await box.call("meta", {}, { traceContext })).json).toMatchObject(traceContext);
  });

  async function connectToAsker(options) {
    const handler = closing(
      await createMcpHandler(
        tool("pay", () => "paid", { needsApproval: true }),
        { askUser: true },
      ),
    );
    const fetch = (url, init) => handler.fetch(new Request(url, init));
    return closing(await connectMcp({ url: "http://localhost/mcp", fetch, protocol, ...options }));
  }

  test("onElicit answers the server's question, and the user may take minutes", async () => {
    let asked;
    const question = new Promise((resolve) => (asked = resolve));
    const box = await connectToAsker({
      onElicit: ({ message }) => new Promise((answer) => asked({ message, answer })),
    });
    jest.useFakeTimers({ doNotFake: ["nextTick", "queueMicrotask", "setImmediate"] });
    const result = box.call("pay");
    const { message, answer } = await question;
    await jest.advanceTimersByTimeAsync(200_000);
    answer({ action: "accept" });
    expect([message, (await result).text]).toEqual([expect.stringContaining('"pay"'), "paid"]);
  });

  test("what onElicit throws cancels the question, and reaches only onError", async () => {
    const [secret, errors] = [new Error("hunter2"), []];
    const box = await connectToAsker({
      onElicit: () => Promise.reject(secret),
      onError: (cause) => errors.push(cause),
    });
    expect([(await box.call("pay")).text, errors]).toEqual([expect.stringContaining("dismissed"), [secret]]);
  });

  test("without onElicit, the server knows that the client cannot ask", async () => {
    expect((await (await connectToAsker({})).call("pay")).text).toContain("cannot ask its user");
  });
});
