import { expect, test } from "@jest/globals";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { project, TOOLS, tsc, tsconfig } from "./project.js";
import { report, run } from "./shell.js";

const BUILD = `toolcrib generate\n${tsc("7")}`;
const denied = "failed: The call was denied.";

test.each([
  ["module", "standard", "module", "standard"],
  ["commonjs", "experimental", "module", "standard"],
  ["module", "standard", "commonjs", "experimental"],
])(
  "a library (%s, %s) with its own toolcrib serves an application (%s, %s)",
  async (libraryType, libraryDialect, type, dialect) => {
    const library = project({
      fixtures: ["library"],
      files: {
        "package.json": { name: "vault", version: "1.0.0", type: libraryType, exports: "./dist/index.js" },
        "tsconfig.json": tsconfig(libraryDialect, { declaration: true }),
      },
    });
    await run(library, BUILD);

    // The layout that npm makes when the two ask for different versions.
    const files = { "tsconfig.json": { ...tsconfig(dialect), include: ["src/main.ts"] } };
    const folder = project({ fixtures: ["app", "consumer"], type, files });
    const installed = join(folder, "node_modules/vault");
    for (const part of ["package.json", "dist"])
      cpSync(join(library, part), join(installed, part), { recursive: true });
    cpSync(join(TOOLS, "toolcrib"), join(installed, "node_modules/toolcrib"), { recursive: true });

    expect(await report(folder, `${BUILD}\nnode dist/main.js`)).toEqual({
      twoCopies: true,
      read: {
        good: "ok: opening 1 for ada",
        repaired: "ok: opening 2 for ada",
        refused: expect.stringMatching(/^failed: .*drawer: .*"top"/s),
        llmError: "failed: There is no drawer 0.",
        hiddenError: "failed: Tool execution failed",
        approved: "ok: opening 3 for ada",
        denied,
        deniedByPolicy: denied,
        spoiltByMiddleware: expect.stringMatching(/^failed: .*drawer: expected/s),
        success: "ok: All is well.",
        failure: "failed: That is too long ago.",
        cut: expect.stringMatching(/^ok: a{1,500}[^a]/),
        applicationsError: "failed: The application has no report.",
        deniedByLibrarySet: denied,
        deniedInLibrarySet: denied,
        subclass: "ok: 12",
        inherited: "ok: opening 1 for ada",
        inheritedApproval: denied,
        answer: "Done.",
      },
      asked: ["open 6", "open 7", "open 4", "set_audit", "set_open 4", "big_open 7"],
      faults: ["The code is 1234."],
      timeout: "timeout",
    });
  },
);
