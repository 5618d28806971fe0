// Compiles what `codeMode` shows a model, for public schemas: npx tsx scripts/check-declarations.ts <data folder>
import { codeMode } from "toolcrib/code";
import { readDataSets, type CallRow, type ToolRow } from "./data-rows.js";
import { declarationsIn, typeErrors } from "./type-errors.js";

const { calls, mcpTools } = readDataSets();
const rows: (ToolRow & Partial<CallRow>)[] = [...calls, ...mcpTools];

const toolOf = ({ name, description = "", schema }: ToolRow) => ({
  name,
  description,
  parameters: schema,
  output: schema,
  execute() {},
});
const declare = (tools: object[]) => declarationsIn(codeMode(tools).definitions()[0]?.description ?? "");

// Each tool alone, with its correct call where there is one, and then all tools together.
const files = rows.map((row) => {
  const call = row.args ? `tools[${JSON.stringify(row.name)}](${JSON.stringify(row.args)});` : "";
  return `${declare([toolOf(row)])}\n${call}`;
});
files.push(declare(rows.map((row, at) => toolOf({ ...row, name: `${row.name}_${at}` }))));

const errors = typeErrors(files);
const failed = new Set(errors.map(({ file }) => file));
console.log(`Declarations that compile: ${rows.filter((_, at) => !failed.has(at)).length} of ${rows.length}`);
console.log(
  `  ${calls.length} of them with a correct call; all in one file: ${failed.has(rows.length) ? "no" : "yes"}`,
);
for (const { file, message } of errors) console.log(`  ${rows[file]?.name ?? "all"}: ${message}`);
if (errors.length > 0 || rows.length === 0) process.exitCode = 1;
