// Tries toolcrib on a real model. docs/evaluate.md says how to run it, and has the results.
import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { compareAgents } from "./compare.js";
import { runExamples } from "./examples.js";
import { printFigures } from "./figures.js";
import { checkSchemas } from "./schemas.js";
import { withServer } from "./server.js";

const USAGE = `npm run trial -- examples [name...]    runs the examples (the default)
npm run trial -- schemas <folder>      sends the schemas in bfcl-calls.jsonl and mcp-tools.jsonl
npm run trial -- tasks <folder>        compares with the AI SDK, on the leaderboard's bfcl_eval/data
npm run trial -- figures               prints the comparison so far`;

const [part = "examples", data] = process.argv.slice(2);
const folder = resolve(process.env.TRIAL_DIR ?? "build/trial");
mkdirSync(folder, { recursive: true });

if (part === "examples") await withServer(folder, (url) => runExamples(url, process.argv.slice(3)));
else if (part === "schemas" && data) await withServer(folder, (url) => checkSchemas(url, data));
else if (part === "tasks" && data) await withServer(folder, (url) => compareAgents(url, data, folder));
else if (part !== "figures") throw new Error(`Usage:\n${USAGE}`);
if (part === "tasks" || part === "figures") printFigures(folder);
