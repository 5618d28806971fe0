import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { LOWEST_PEERS } from "../../src/peers/check-peer.js";

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

test("CI installs the lowest version of each SDK, the docs state it, and its range stays open", () => {
  const inCi = Object.entries(LOWEST_PEERS).filter(([name]) => !/^@(nestjs|temporalio)\//.test(name));
  expect(readJson("test/peers/package.json").dependencies).toMatchObject(Object.fromEntries(inCi));
  const rows = readFileSync("docs/providers.md", "utf8").split("\n");
  for (const [name, version] of Object.entries(LOWEST_PEERS)) {
    expect(readJson("package.json").peerDependencies[name]).toBe("*");
    expect(rows.filter((row) => row.includes(`\`${name}\``) && row.includes(`| ${version} `))).toHaveLength(
      1,
    );
  }
});

test.each(["import", "require"])(
  "through %s, an old peer gets an error that names the version to install",
  (load) => {
    // Inside the checkout, where the package's dependencies are found.
    mkdirSync("build", { recursive: true });
    const folder = mkdtempSync("build/old-peers-");
    const install = (name, version) => {
      mkdirSync(join(folder, "node_modules", name), { recursive: true });
      writeFileSync(join(folder, "node_modules", name, "package.json"), JSON.stringify({ name, version }));
      writeFileSync(join(folder, "node_modules", name, "index.js"), "");
    };
    const script = `(async () => {
    const outcome = (work) => { try { work(); return "works"; } catch (error) { return error.message; } };
    const [{ toAISDKTools }, { toGeminiTools }, { openaiChat, openaiResponses }] =
      [await ${load}("toolcrib/ai-sdk"), await ${load}("toolcrib/gemini"), await ${load}("toolcrib/openai")];
    const client = { chat: { completions: { create() {} } } };
    const uses = [toAISDKTools, toGeminiTools, () => openaiResponses(client, "m"), () => openaiChat(client, "m")];
    console.log(JSON.stringify(uses.map((use) => outcome(() => use([])))));
  })()`;
    try {
      writeFileSync(join(folder, "package.json"), "{}");
      for (const path of ["dist", "package.json"])
        cpSync(path, join(folder, "node_modules/toolcrib", path), { recursive: true });
      install("ai", "5.0.299");
      install("@google/genai", "1.10.0");
      install("openai", "4.9.0");
      expect(
        JSON.parse(execFileSync(process.execPath, ["-e", script], { cwd: folder, encoding: "utf8" })),
      ).toEqual([
        "toAISDKTools needs ai 6.0.0 or later, but 5.0.299 is installed. Upgrade it with:\n  npm install ai@latest",
        "works",
        expect.stringContaining("openaiResponses needs openai 4.87.0 or later, but 4.9.0"),
        "works",
      ]);
    } finally {
      rmSync(folder, { recursive: true });
    }
  },
);
