import { expect, test } from "@jest/globals";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { closing, isRunning, names, officialClient, overHttp, until } from "../mcp/support.js";
import { leanTsconfig } from "../schema-gen/scratch-project.js";
import { PRELUDE, project } from "./project.js";

const textOf = async (client, name, args = {}, options?) =>
  (await client.callTool({ name, arguments: args }, options)).content[0].text;

/** Connects, and keeps the latest list that the server has announced. */
async function connect(era, transport) {
  const heard = { tools: [] };
  const listChanged = { tools: { debounceMs: 0, onChanged: (_error, tools) => (heard.tools = tools) } };
  return { heard, client: await officialClient(era, transport, { listChanged }) };
}

test("over stdio, an edit to an imported type is served on the same connection, and a broken one is not", async () => {
  const { root, bin, write } = project({
    "tsconfig.json": leanTsconfig(),
    "kinds/size.ts": 'export type Size = "small";',
    "shop.ts": `import { resource, tool, toolbox, type Injected } from "toolcrib";
      import type { Size } from "./kinds/size.js";
      @toolbox export class Shop {
        /** Order. */ @tool order(user: Injected<string>, size: Size) { return user + " " + size; }
        /** The logo. */ @resource("shop://logo") logo() { return new Uint8Array([1, 2, 3]); }
      }
      @toolbox export class Store {
        /** The logo. */ @resource("store://logo") logo() { return "the store's"; }
      }`,
  });
  const args = [bin, "serve", "shop.ts", "--watch", "--data", '{"user":"ada"}'];
  const transport = new StdioClientTransport({
    command: process.execPath,
    args,
    cwd: root,
    env: process.env,
    stderr: "pipe",
  });
  let stderr = "";
  transport.stderr.on("data", (chunk) => (stderr += chunk));
  const { client, heard } = await connect("legacy", transport);
  expect(await textOf(client, "order", { size: "large" })).toContain("Invalid arguments for order");
  expect((await client.readResource({ uri: "shop://logo" })).contents).toMatchObject([{ blob: "AQID" }]);
  expect((await client.readResource({ uri: "store://logo" })).contents[0].text).toBe("the store's");

  write("kinds/size.ts", 'export type Size = "small" | "large";');
  await until(() => heard.tools.length > 0);
  expect(heard.tools[0].inputSchema.properties.size.enum).toEqual(["small", "large"]);
  expect(await textOf(client, "order", { size: "large" })).toBe("ada large");

  write("kinds/size.ts", "export type Size = () => void;");
  await until(() => stderr.includes("The last good version is still served"));
  expect(stderr).toMatch(/shop\.ts:\d+.*function/);
  expect(await textOf(client, "order", { size: "large" })).toBe("ada large");
}, 300_000);

test("over HTTP, a running call finishes on its version, and no process is left behind", async () => {
  const source = (more = "") => `${PRELUDE}
    import { existsSync, writeFileSync } from "node:fs";
    export default [
      tool("pid", () => (writeFileSync("data.json", "{}"), String(process.pid))),
      tool("crash", () => process.exit(3)),
      tool("wait", async (_args, { progress }) => {
        progress(1);
        while (!existsSync("go")) await new Promise((resolve) => setTimeout(resolve, 20));
        return "waited";
      }),
      ${more}
    ];`;
  const { start, write } = project({ "tools.js": "export default [;" });
  const server = start("serve", "tools.js", "--watch", "--http", "0");
  closing({ close: () => server.child.kill() });
  const { stderr } = await server.shows(/Waiting for an edit[^]*http:\S+\n/);
  const { client, heard } = await connect("modern", overHttp(/http:\S+/.exec(stderr)[0]));
  write("tools.js", source());
  await until(() => heard.tools.length > 0);
  const first = Number(await textOf(client, "pid"));

  let hasStarted = false;
  const waiting = textOf(client, "wait", {}, { onprogress: () => (hasStarted = true) });
  await until(() => hasStarted);
  write("tools.js", source('tool("added", () => "new")'));
  await until(() => names(heard.tools).includes("added"));
  write("go", "");
  expect([await waiting, await textOf(client, "added")]).toEqual(["waited", "new"]);
  await until(() => !isRunning(first));

  expect(await textOf(client, "crash")).toContain("may still have happened");
  const last = Number(await textOf(client, "pid"));
  server.child.kill();
  const ended = await server.done;
  // Writing data.json and go caused no reload.
  expect([ended.status, ended.stderr.match(/Reloaded/g).length, isRunning(last)]).toEqual([0, 2, false]);
}, 300_000);

test("a missing Injected value names --data, which then supplies it over HTTP too", async () => {
  const { run, start } = project({
    "tsconfig.json": leanTsconfig(),
    "me.ts": `import { functionTool, type Injected } from "toolcrib";
      /** Who am I? */
      export const me = functionTool((user: Injected<string>) => user);`,
  });
  expect((await run("call", "me.ts", "me", "{}")).stderr).toContain(`Pass it with --data '{"user": …}'`);
  const server = start("serve", "me.ts", "--http", "0", "--data", '{"user":"ada"}');
  closing({ close: () => server.child.kill() });
  const { stderr } = await server.shows(/http:\S+\n/);
  expect(await textOf(await officialClient("modern", overHttp(/http:\S+/.exec(stderr)[0])), "me")).toBe(
    "ada",
  );
});
