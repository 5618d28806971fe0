// npm run bench [-- measure...]
// Each function that a file in measures/ exports is a measure, under the function's name.
import { execSync } from "node:child_process";
import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { CONTENDERS } from "./contenders.js";

const link = join(import.meta.dirname, "node_modules/toolcrib");
if (!existsSync(link)) {
  execSync("npm ci --ignore-scripts --loglevel=error", { cwd: import.meta.dirname, stdio: "inherit" });
  symlinkSync(join(import.meta.dirname, ".."), link, "junction");
}
for (const { env } of Object.values(CONTENDERS)) Object.assign(process.env, env);

const measures = new Map();
const files = readdirSync(join(import.meta.dirname, "measures")).filter((file) => file.endsWith(".js"));
for (const file of files.sort()) {
  for (const [name, measure] of Object.entries(await import(`./measures/${file}`))) {
    if (typeof measure !== "function") continue;
    if (measures.has(name)) throw new Error(`Two measures are named "${name}". Rename the one in ${file}.`);
    measures.set(name, measure);
  }
}

const names = [...measures.keys()];
const chosen = process.argv.length > 2 ? process.argv.slice(2) : names;
const unknown = chosen.find((name) => !measures.has(name));
if (unknown) throw new Error(`There is no measure "${unknown}". Choose from: ${names.join(", ")}.`);

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
for (const name of chosen) await measures.get(name)();
