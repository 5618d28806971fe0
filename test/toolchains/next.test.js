import { afterAll, beforeAll, describe, expect, test } from "@jest/globals";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { documented } from "./project.js";
import { run, whileRunning } from "./shell.js";
import { ERROR_AT, SMALL, workspace } from "./workspace.js";

const { files, script } = documented("Next.js");

// The development server asks the npm registry for the latest version of Next.js. This one answers in its place.
const registry = createServer((_request, response) => response.writeHead(404).end());
beforeAll(() => once(registry.listen(0, "127.0.0.1"), "listening"));
afterAll(() => void registry.close().closeAllConnections());

/** An application with one route, which is rendered at build time and answers with the tool's properties. */
function nextApp() {
  const config = { agentRules: false, typescript: { ignoreBuildErrors: true }, experimental: { cpus: 1 } };
  const compilerOptions = {
    target: "es2017",
    module: "esnext",
    moduleResolution: "bundler",
    strict: true,
    skipLibCheck: true,
    ...SMALL,
  };
  return workspace({
    "next.config.mjs": files["next.config.mjs"].replace("{}", JSON.stringify(config)),
    "tsconfig.json": { compilerOptions, include: ["**/*.ts"], exclude: ["node_modules"] },
    "src/app/tools/route.ts": `import { properties } from "../../refunds";
      export const dynamic = "force-static";
      export const GET = () => new Response(properties());`,
  });
}

describe.each([
  ["Turbopack", ""],
  ["webpack", " --webpack"],
])("Next.js on %s", (_, flag) => {
  test("builds a bare toolbox without experimentalDecorators, and builds again after a type has changed", async () => {
    const { folder, renameProperty } = nextApp();
    const rendered = () => readFileSync(join(folder, ".next/server/app/tools.body"), "utf8");
    await run(folder, script.trim() + flag);
    expect(rendered()).toBe("amount");
    renameProperty("cents");
    await run(folder, script.trim() + flag);
    expect(rendered()).toBe("cents");
  });

  test("the development server follows a type in another package, and shows an error with its position", async () => {
    const { folder, renameProperty, breakTool } = nextApp();
    await whileRunning(
      folder,
      `npm_config_registry=http://127.0.0.1:${registry.address().port} next dev --hostname 127.0.0.1 --port 0${flag}`,
      async ({ until, output }) => {
        const [url] = await until(() => /http:\/\/127\.0\.0\.1:[1-9]\d*/.exec(output()));
        const answer = () => fetch(`${url}/tools`).then((response) => response.text(), String);
        await until(async () => (await answer()) === "amount");
        renameProperty("cents");
        await until(async () => (await answer()) === "cents");
        breakTool();
        await until(async () => ERROR_AT.test((await answer()) + output()));
      },
    );
  });
});
