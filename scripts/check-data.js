// Runs public tool definitions through the dispatcher: node scripts/check-data.js <folder>
// The folder holds bfcl-calls.jsonl (Berkeley Function Calling Leaderboard) and mcp-tools.jsonl (real MCP servers).
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Ajv } from "ajv";
import { defineTool } from "toolcrib";

const folder = process.argv[2];
if (!folder) throw new Error("Usage: node scripts/check-data.js <folder>");

const rowsOf = (file) => readFileSync(join(folder, file), "utf8").trim().split("\n").map(JSON.parse);
const echo = ({ name, description = "" }, parameters) =>
  defineTool({ name, description, parameters, execute: (args) => args });

/** Whether `got` holds all that was `sent`, unchanged. It may hold defaults too. */
function holds(got, sent) {
  if (typeof sent !== "object" || sent === null) return isDeepStrictEqual(got, sent);
  if (Array.isArray(sent) && got?.length !== sent.length) return false;
  return Object.entries(sent).every(([key, value]) => holds(got?.[key], value));
}

function report(what, total, failures) {
  console.log(`${what}: ${total - failures.length} of ${total}`);
  for (const failure of failures) console.log(`  ${failure}`);
  if (failures.length > 0 || total === 0) process.exitCode = 1;
}

const calls = rowsOf("bfcl-calls.jsonl");
const changed = [];
for (const row of calls) {
  const result = await echo(row, row.schema).call(JSON.stringify(row.args));
  if (!result.ok || result.repairs.length > 0 || !holds(result.value, row.args))
    changed.push(`${row.name}: ${result.text}`);
}
report("BFCL calls that reach their tool unchanged", calls.length, changed);

// ajv's check against the meta-schema says which schemas are valid; ours must agree.
const ajv = new Ajv({ strict: false, logger: false });
const tools = rowsOf("mcp-tools.jsonl");
const misjudged = [];
let broken = 0;
for (const row of tools) {
  const { $schema: _dialect, ...schema } = row.inputSchema;
  const isValid = ajv.validateSchema(schema);
  const result = await echo(row, row.inputSchema).call({}, { onError() {} });
  const expected = !isValid
    ? "invalid-definition"
    : ajv.validate(schema, {})
      ? undefined
      : "invalid-arguments";
  if (!isValid) broken++;
  if (result.error?.kind !== expected) misjudged.push(`${row.name}: ${result.text}`);
}
report(`MCP tools that can be called, or are reported as broken (${broken})`, tools.length, misjudged);
