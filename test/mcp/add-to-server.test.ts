import { expect, test } from "@jest/globals";
import { InMemoryTransport, McpServer } from "@modelcontextprotocol/server";
import { execFileSync } from "node:child_process";
import { ToolBoxSet } from "toolcrib";
import { addToMcpServer } from "toolcrib/mcp";
import { z } from "zod";
import { names, officialClient, tool, until } from "./support.js";

function theirServer() {
  const server = new McpServer({ name: "theirs", version: "1" });
  const register = (name) =>
    server.registerTool(name, { inputSchema: z.object({ n: z.number() }) }, ({ n }) => ({
      content: [{ type: "text", text: `${name} ${n}` }],
    }));
  async function connect(options?) {
    const [near, far] = InMemoryTransport.createLinkedPair();
    await server.connect(far);
    const client = await officialClient("legacy", near, options);
    const list = async () => names((await client.listTools()).tools);
    const call = async (name) => (await client.callTool({ name, arguments: { n: 1 } })).content[0].text;
    return { list, call };
  }
  return { server, register, connect };
}

test("the server's own tools work, registered before or after, and stay when ours are taken off", async () => {
  const { server, register, connect } = theirServer();
  register("before");
  const remove = addToMcpServer(
    server,
    tool("ours", (_args, { data }) => data),
    { data: "ada" },
  );
  register("after");
  const { list, call } = await connect();
  expect(await list()).toEqual(["before", "ours", "after"]);
  expect(await Promise.all(["before", "ours", "after"].map(call))).toEqual(["before 1", "ada", "after 1"]);
  remove();
  expect(await list()).toEqual(["before", "after"]);
});

test("a name that the server has is refused, and nothing is added", async () => {
  const { server, register, connect } = theirServer();
  register("taken");
  expect(() => addToMcpServer(server, [tool("free", () => 1), tool("taken", () => 1)])).toThrow("taken");
  expect(await (await connect()).list()).toEqual(["taken"]);
});

test("list changes are followed and announced, and never displace the server's own tool", async () => {
  const { server, register, connect } = theirServer();
  const set = new ToolBoxSet();
  const refused: string[] = [];
  let announced = false;
  register("taken");
  addToMcpServer(server, set, { onError: (_cause, { name }) => refused.push(name) });
  const { list, call } = await connect({
    listChanged: { tools: { debounceMs: 0, onChanged: () => (announced = true) } },
  });
  set.add([tool("taken", () => "ours"), tool("added", () => "new")]);
  await until(() => announced);
  expect(await list()).toEqual(["taken", "added"]);
  expect([await call("taken"), await call("added")]).toEqual(["taken 1", "new"]);
  expect(refused).toEqual(["taken"]);
});

test("a toolbox does not keep alive the servers that it was added to", () => {
  const script = `
    const { McpServer } = require("@modelcontextprotocol/server");
    const { addToMcpServer } = require("toolcrib/mcp");
    const listeners = new Set();
    const definitions = [{ name: "a", description: "", parameters: { type: "object" } }];
    const box = { definitions: () => definitions, call() {}, onChange: (f) => (listeners.add(f), () => listeners.delete(f)) };
    const add = () => { const server = new McpServer({ name: "x", version: "1" }); addToMcpServer(server, box); return server; };
    globalThis.kept = add();
    for (let i = 0; i < 20; i++) add();
    console.log(listeners.size);
    (async () => {
      for (let i = 0; i < 200 && listeners.size > 1; i++) { await new Promise((go) => setTimeout(go, 5)); gc(); }
      console.log(listeners.size);
    })();`;
  expect(execFileSync(process.execPath, ["--expose-gc", "-e", script], { encoding: "utf8" })).toBe("21\n1\n");
});
