import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { NATIVE_TSC } from "../schema-gen/scratch-project.js";

test("the types fit the official SDKs without a cast, in ES modules and in CommonJS", () => {
  // Inside the checkout, where "toolcrib" is the built package.
  mkdirSync("build", { recursive: true });
  const folder = mkdtempSync("build/sdk-types-");
  try {
    const files = ["user.mts", "user.cts"].map((name) => join(folder, name));
    for (const file of files) copyFileSync("test/providers/fixtures/sdk-user.ts", file);
    files.push("test/providers/fixtures/ai-sdk-user.ts");
    const flags =
      "--ignoreConfig --noEmit --strict --skipLibCheck --module nodenext --target es2022 --types node";
    const tsc = spawnSync(process.execPath, [...NATIVE_TSC, ...flags.split(" "), ...files], {
      encoding: "utf8",
    });
    expect([tsc.stdout, tsc.status]).toEqual(["", 0]);
  } finally {
    rmSync(folder, { recursive: true });
  }
});
