// npm run bench [-- measure...]
import { execSync } from "node:child_process";
import { existsSync, symlinkSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { CONTENDERS } from "./contenders.js";

const FILES = {
  calls: "calls",
  sets: "calls",
  start: "start",
  bundle: "bundle",
  generate: "generate",
  heap: "heap",
  limits: "limits",
  repair: "repair",
};
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(FILES);
const unknown = chosen.find((name) => !Object.hasOwn(FILES, name));
if (unknown)
  throw new Error(`There is no measure "${unknown}". Choose from: ${Object.keys(FILES).join(", ")}.`);

const link = join(import.meta.dirname, "node_modules/toolcrib");
if (!existsSync(link)) {
  execSync("npm ci --ignore-scripts --loglevel=error", { cwd: import.meta.dirname, stdio: "inherit" });
  symlinkSync(join(import.meta.dirname, ".."), link, "junction");
}
for (const { env } of Object.values(CONTENDERS)) Object.assign(process.env, env);

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
for (const name of chosen) await (await import(`./measures/${FILES[name]}.js`))[name]();
