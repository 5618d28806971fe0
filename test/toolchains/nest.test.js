import { expect, test } from "@jest/globals";
import { documented, project } from "./project.js";
import { expectedReport } from "./scenario-report.js";
import { report } from "./shell.js";

// toolcrib loads the light form of reflect-metadata and Nest the full one, and either may come first.
test.each([
  ["module", "toolcrib"],
  ["commonjs", "reflect-metadata"],
])("NestJS injects into toolboxes, in a project of type %s that loads %s first", async (type, first) => {
  const { files, script } = documented("NestJS");
  const own = { "tsconfig.json": files["tsconfig.json"], "src/orders.ts": files["orders.ts"] };
  const folder = project({ fixtures: ["app", "nest"], type, files: own });
  // Preloading a toolbox, and not just the package, leaves marks before the other form is there.
  const preload = first === "toolcrib" ? "--import ./dist/bank.js" : `--require ${first}`;
  expect(await report(folder, script.replace("node ", `node ${preload} `))).toEqual({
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
  });
});
