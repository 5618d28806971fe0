import { expect, test } from "@jest/globals";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { documented, onNode, project, TOOLS } from "./project.js";
import { expectedReport } from "./scenario-report.js";
import { report } from "./shell.js";

const { files, script } = documented("NestJS");
const EXPECTED = {
  shop: {
    good: "ok: 98 left after the order of ada",
    repaired: "ok: 95 left after the order of ada",
    refused: expect.stringMatching(/^failed: .*count: .*1\.5/s),
    denied: expect.stringContaining("failed: The call was denied"),
    llmError: "failed: We sell no glue.",
    injected: "ok: 95 from Oslo in 2030",
    answer: "Done.",
  },
  bank: expectedReport("experimental"),
};

function nestProject(type, more = {}) {
  const own = { "tsconfig.json": files["tsconfig.json"], "src/orders.ts": files["orders.ts"], ...more };
  return project({ fixtures: ["app", "nest"], type, files: own });
}

// toolcrib loads the light form of reflect-metadata and Nest the full one, and either may come first.
test.each([
  ["module", "toolcrib"],
  ["commonjs", "reflect-metadata"],
])("NestJS injects into toolboxes, in a project of type %s that loads %s first", async (type, first) => {
  // Preloading a toolbox, and not just the package, stores metadata before the other form is loaded.
  const preload = first === "toolcrib" ? "--import ./dist/bank.js" : `--require ${first}`;
  expect(await report(nestProject(type), script.replace("node ", `node ${preload} `))).toEqual(EXPECTED);
});

test("a NestJS application runs through the Node hook", async () => {
  expect(await report(nestProject("module"), documented("Node").script)).toEqual(EXPECTED);
});

test.each([
  ["the Rspack builder and the plugin", 0],
  ["its default builder and generated files", 1],
])("the Nest CLI builds with %s", async (_, index) => {
  const cli = documented("Nest CLI");
  const folder = nestProject("module", { ...cli.files, "nest-cli.json": { sourceRoot: "src" } });
  // The builder leaves out of the bundle only the packages that it finds here.
  symlinkSync(TOOLS, join(folder, "node_modules"));
  // The Nest CLI asks for a newer Node than 20.
  expect(await report(folder, cli.scripts[index], onNode(24))).toEqual(EXPECTED);
});
