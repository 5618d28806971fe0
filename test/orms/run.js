// Returns entities of real ORMs, and values of real libraries, from tools: `node test/orms/run.js [file...]`.
import { execFileSync, execSync } from "node:child_process";
import { existsSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";

const here = import.meta.dirname;
const root = join(here, "../..");
const inHere = { cwd: here, stdio: "inherit" };

if (!existsSync(join(here, "node_modules")))
  execSync("npm ci --ignore-scripts --no-audit --no-fund --loglevel=error", inHere);
execFileSync(process.execPath, ["scripts/build.js", "--if-stale"], { ...inHere, cwd: root });
rmSync(join(here, "node_modules/toolcrib"), { force: true });
symlinkSync(root, join(here, "node_modules/toolcrib"), "junction");
// Generating needs no schema engine. Naming any program as one keeps Prisma from downloading it.
const env = { ...process.env, CHECKPOINT_DISABLE: "1", PRISMA_SCHEMA_ENGINE_BINARY: process.execPath };
execSync("npx prisma generate --no-hints", { ...inHere, env });

const all = ["mongoose", "sequelize", "typeorm", "mikro-orm", "prisma", "drizzle", "values"];
const names = process.argv.length > 2 ? process.argv.slice(2) : all;
// One process, so that the compiler reads the project once.
const script = names.map((name) => `await import("./${name}.ts");`).join("");
execFileSync(
  process.execPath,
  ["--import", "toolcrib/register", "--input-type=module", "-e", script],
  inHere,
);
