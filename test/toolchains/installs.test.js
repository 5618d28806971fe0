// Each project here installs for itself, so that it sees only what a user's would.
import { expect, test } from "@jest/globals";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { documented, MANIFEST, PACKED, project, TOOLS, tsc, tsconfig } from "./project.js";
import { expectedReport } from "./scenario-report.js";
import { CHECKOUT, report, run } from "./shell.js";

const INSTALL = "npm install --prefer-offline --no-audit";
const versionOf = (name) => JSON.parse(readFileSync(join(TOOLS, name, "package.json"), "utf8")).version;
const app = () => project({ alone: true, files: { "tsconfig.json": tsconfig("standard", { types: [] }) } });
const buildAndRun = documented("tsc").script;

/** A Chat Completions server that asks for a forecast, and then answers with the result. */
async function startModel(requests) {
  const server = createServer(async (request, response) => {
    const body = await json(request);
    requests.push(body);
    const last = body.messages.at(-1);
    const call = { id: "1", type: "function", function: { name: "forecast", arguments: '{"city":"Oslo"}' } };
    const choice =
      last.role === "tool"
        ? { finish_reason: "stop", message: { role: "assistant", content: `Yes: ${last.content}` } }
        : { finish_reason: "tool_calls", message: { role: "assistant", content: null, tool_calls: [call] } };
    response.setHeader("content-type", "application/json").end(JSON.stringify({ choices: [choice] }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

test("with TypeScript 7 as the project's own, an agent answers through the OpenAI SDK and a tool", async () => {
  const files = { "tsconfig.json": tsconfig("standard") };
  const folder = project({ fixtures: ["weather"], alone: true, files });
  const others = ["openai", "@types/node"].map((name) => `${name}@${versionOf(name)}`).join(" ");
  await run(folder, `${INSTALL} "${PACKED}" typescript@${versionOf("typescript-7")} ${others}`);
  expect(await run(folder, "tsc --version")).toContain("Version 7.");

  const requests = [];
  const server = await startModel(requests);
  const settings = `export OPENAI_API_KEY=none OPENAI_BASE_URL=http://127.0.0.1:${server.address().port}/v1`;
  const output = await run(folder, `${settings}\n${buildAndRun}`).finally(() => server.close());
  expect(output).toContain('Yes: {"place":"NO-03","days":3,"rain":true}');
  expect(requests[0].tools).toHaveLength(1);
  expect(requests[0].tools[0].function).toMatchObject({
    name: "forecast",
    description: "Get the forecast for a city.",
    parameters: { properties: { city: { type: "string", description: 'City name, such as "Oslo".' } } },
  });
});

test("toolcrib alone brings no optional peer, and generates the same bytes on TypeScript 5.9 and 6", async () => {
  const [alone, older] = [app(), app()];
  await run(alone, `${INSTALL} "${PACKED}"\ntoolcrib generate`);
  const installed = Object.keys(JSON.parse(readFileSync(join(alone, "package-lock.json"), "utf8")).packages);
  expect(installed).toContain("node_modules/ajv");
  const peers = Object.keys(MANIFEST.peerDependencies);
  expect(installed.filter((path) => peers.includes(path.split("node_modules/").at(-1)))).toEqual([]);
  expect(await report(alone, `${tsc("7")}\nnode dist/main.js`)).toEqual(expectedReport("standard"));
  const needNoPeer = ["schema-gen", "mcp", "time", "location", "web"].map((name) => `toolcrib/${name}`);
  cpSync(join(import.meta.dirname, "fixtures/loads"), alone, { recursive: true });
  const names = await report(alone, `node entries.cjs ${needNoPeer.join(" ")}`);
  expect(Object.keys(names.import)).toEqual(needNoPeer);

  await run(older, `${INSTALL} "${PACKED}" typescript@${versionOf("typescript-5.9")}`);
  expect(await report(older, buildAndRun)).toEqual(expectedReport("standard"));
  const generatorsCompiler = `node -p 'require("ts-json-schema-generator").ts.version'`;
  expect(await run(alone, generatorsCompiler)).toMatch(/^6\./);
  expect(await run(older, generatorsCompiler)).toMatch(/^5\.9\./);
  for (const file of ["src/bank.tools.ts", "src/scenario.tools.ts"])
    expect(readFileSync(join(older, file), "utf8")).toBe(readFileSync(join(alone, file), "utf8"));
});

test("under pnpm, where the project cannot reach toolcrib's dependencies", async () => {
  const folder = app();
  const packages = `"${PACKED}" typescript@${versionOf("typescript-7")}`;
  await run(
    folder,
    `"${TOOLS}/.bin/pnpm" add --prefer-offline --registry "$(npm config get registry)" ${packages}`,
  );
  expect(existsSync(join(folder, "node_modules/ajv"))).toBe(false);
  expect(await report(folder, buildAndRun)).toEqual(expectedReport("standard"));
});

test("from a git URL, which holds no build", async () => {
  // A repository of the working tree, so that this tests the same code as the packed file does.
  const repository = project({ fixtures: [], alone: true });
  const files = await run(CHECKOUT, "git ls-files -z --cached --others --exclude-standard");
  for (const file of files.split("\0").filter((name) => name && existsSync(join(CHECKOUT, name))))
    cpSync(join(CHECKOUT, file), join(repository, file));
  const author = "-c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false";
  await run(repository, `git init -q\ngit add -A\ngit ${author} commit -q -m Snapshot`);
  expect(existsSync(join(repository, "dist"))).toBe(false);

  const folder = app();
  await run(folder, `${INSTALL} "git+file://${repository}"`);
  expect(await report(folder, buildAndRun.replace("npx tsc", tsc("7")))).toEqual(expectedReport("standard"));
});
