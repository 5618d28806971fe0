// Follows the README and the guides, with the files and commands that their pages show.
import { expect, test } from "@jest/globals";
import { readPage } from "../scripts/docs/read-page.js";
import { project } from "./cli/project.js";
import { responses, startFake } from "./providers/fakes/apis.js";
import { scratchProject } from "./schema-gen/scratch-project.js";

/** A project that holds the page's files, and can run the page's commands. */
function follow(page, { packages = [], files = {} } = {}) {
  const { blocks } = readPage(page);
  const shown = Object.fromEntries(blocks.filter(({ name }) => name).map(({ name, text }) => [name, text]));
  const folder = project({ ...shown, ...files });
  for (const name of packages) folder.link(name);
  const script = blocks.flatMap(({ language, text }) => (language === "sh" ? [text] : [])).join("");
  const commands = script.replaceAll("\\\n", "").split("\n");

  /** Starts the page's command that begins with `beginning`, with variables such as `PORT=0`. */
  function start(beginning, variables = "") {
    const command = commands.find((each) => each.startsWith(beginning));
    if (!command) throw new Error(`${page} has no command that begins with ${beginning}.`);
    const local = command.replace("npx toolcrib", `node "${folder.bin}"`);
    return folder.launch("sh", ["-c", `${variables} exec ${local}`]);
  }
  return { ...folder, start, run: (beginning) => start(beginning).done };
}

const HOOK = "node --import toolcrib/register";
const request = (name, args) =>
  JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } });

const post = (url, token, body) =>
  fetch(url, {
    method: "POST",
    headers: {
      authorization: `Bearer ${token}`,
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
    },
    body,
  });

test("the README's class is listed, called and served", async () => {
  const { run, start } = follow("README.md");
  expect((await run("npx toolcrib list")).stdout).toMatch(/Get the forecast[^]*days.*maximum 14/);
  expect((await run("npx toolcrib call")).stdout).toBe('{"city":"Oslo","days":3,"outlook":"rain"}\n');
  const server = start("npx toolcrib serve");
  server.child.stdin.write(`${request("forecast", { city: "Oslo", days: "2" })}\n`);
  expect((await server.shows(/"id":1/)).stdout).toContain('"days":2');
});

test("the README's agent calls the class through the OpenAI SDK", async () => {
  const call = { name: "forecast", args: { city: "Oslo" } };
  const fake = await startFake(responses, [{ calls: [call] }, { text: "Take an umbrella." }]);
  const { start } = follow("README.md", { packages: ["openai"], files: { "package.json": {} } });
  const { stdout } = await start(HOOK, `OPENAI_API_KEY=none OPENAI_BASE_URL=${fake.url}`).done;
  expect(stdout).toBe("Take an umbrella.\n");
  expect(fake.results()).toEqual(['{"city":"Oslo","days":3,"outlook":"rain"}']);
});

test("`generate --check` catches a changed comment, tag or return type in the README's class", async () => {
  const { text } = readPage("README.md").blocks.find(({ name }) => name === "weather.ts");
  const folder = scratchProject({ "comment.ts": text, "same.ts": text, "tag.ts": text, "type.ts": text });
  await folder.generate();
  folder.edit("comment.ts", "Days ahead", "Days from now");
  folder.edit("tag.ts", "@maximum 14", "@maximum 7");
  folder.edit("type.ts", ', outlook: "rain"', "");
  expect(await folder.errors({ check: true })).toEqual(
    ["comment", "tag", "type"].map((name) => expect.stringMatching(`^${name}.tools.ts .*is stale`)),
  );
});

test("the MCP guide's server answers only a caller with the token", async () => {
  const { run, start } = follow("docs/guide-mcp.md");
  expect((await run("npx toolcrib call")).stdout).toBe("Saved.\n");
  const url = (await start(HOOK, "TOKEN=right PORT=0").shows(/\/mcp\n/)).stdout.trim();
  const save = request("save", { text: "Buy tea" });
  expect((await post(url, "wrong", save)).status).toBe(401);
  expect(await (await post(url, "right", save)).text()).toContain("Saved.");
  const found = await post(url, "right", request("search", { word: "tea" }));
  expect(await found.text()).toContain('[{"author":"me","text":"Buy tea"}]');
});

test("the Nest guide's route is a tool, under its guard and its DTO", async () => {
  const { launch } = follow("docs/guide-nest.md", {
    packages: ["@nestjs", "class-validator", "class-transformer"],
    files: {
      "tsconfig.json": {
        compilerOptions: { module: "nodenext", experimentalDecorators: true, emitDecoratorMetadata: true },
      },
      "src/main.ts": `
        import { NestFactory } from "@nestjs/core";
        import { AppModule } from "./app.module.js";
        process.env.TOKEN = "right";
        const app = await NestFactory.create(AppModule, { logger: false });
        await app.listen(0, "127.0.0.1");
        console.log(await app.getUrl() + "/mcp");`,
    },
  });
  const server = launch(process.execPath, ["--import", "toolcrib/register", "src/main.ts"]);
  const url = (await server.shows(/\/mcp\n/)).stdout.trim();
  const order = (token, count) => post(url, token, request("orders_create", { item: "tea", count }));
  expect(await (await order("right", 2)).text()).toContain('{"customer":"ada","item":"tea","count":2}');
  expect(await (await order("right", 11)).text()).toContain("Invalid arguments");
  expect((await order("wrong", 2)).status).toBe(401);
});

test("the chat guide's route asks before it refunds", async () => {
  const { launch } = follow("docs/guide-chat.md", {
    packages: ["ai"],
    files: {
      "main.mjs": `
        import { simulateReadableStream } from "ai";
        import { MockLanguageModelV4, MockProviderV4 } from "ai/test";
        import { POST } from "./app/api/chat/route.ts";
        const chunks = [
          { type: "tool-call", toolCallId: "a", toolName: "refund", input: "{}" },
          { type: "finish", finishReason: { unified: "tool-calls" }, usage: { inputTokens: {}, outputTokens: {} } },
        ];
        const model = new MockLanguageModelV4({ doStream: { stream: simulateReadableStream({ chunks }) } });
        globalThis.AI_SDK_DEFAULT_PROVIDER = new MockProviderV4({ languageModels: { "PROVIDER/MODEL": model } });
        const messages = [{ id: "1", role: "user", parts: [{ type: "text", text: "Refund me." }] }];
        console.log(await (await POST({ json: () => ({ messages }) })).text());`,
    },
  });
  const { stdout } = await launch(process.execPath, ["--import", "toolcrib/register", "main.mjs"]).done;
  expect(stdout).toMatch(/"input":\{"cents":500\}[^]*tool-approval-request/);
  expect(stdout).not.toContain("tool-output");
});

test("the agent guide pays each bill once, also from a copy of the paused run", async () => {
  const { run, read, write } = follow("docs/guide-agent.md");
  expect((await run(`${HOOK} ask.ts`)).stdout).toBe(
    "Paid 12 to Bakery.\ncall_2 { payee: 'Landlord', euros: 900 }\n",
  );
  const paused = read("run.json");
  expect((await run(`${HOOK} approve.ts`)).stdout).toBe("Paid 900 to Landlord.\nBoth bills are paid.\n");
  write("run.json", paused);
  expect(await run(`${HOOK} approve.ts`)).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining("could not be claimed"),
  });
});
