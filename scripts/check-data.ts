// Runs public tool definitions through the dispatcher: npx tsx scripts/check-data.ts <data folder>
import { isDeepStrictEqual } from "node:util";
import { Ajv } from "ajv";
import { defineTool } from "toolcrib";
import { readDataSets, type ToolRow } from "./data-rows.js";

const { calls, mcpTools } = readDataSets();
const echo = ({ name, description = "", schema }: ToolRow) =>
  defineTool({ name, description, parameters: schema, execute: (args) => args });

/** Whether `got` contains all that was `sent`, unchanged. It may contain defaults too. */
function contains(got: unknown, sent: unknown): boolean {
  if (typeof sent !== "object" || sent === null) return isDeepStrictEqual(got, sent);
  if (typeof got !== "object" || got === null) return false;
  if (Array.isArray(sent) && Reflect.get(got, "length") !== sent.length) return false;
  return Object.entries(sent).every(([key, value]) => contains(Reflect.get(got, key), value));
}

function report(what: string, total: number, failures: string[]): void {
  console.log(`${what}: ${total - failures.length} of ${total}`);
  for (const failure of failures) console.log(`  ${failure}`);
  if (failures.length > 0 || total === 0) process.exitCode = 1;
}

const changed = [];
for (const row of calls) {
  const result = await echo(row).call(JSON.stringify(row.args));
  if (!result.ok || result.repairs.length > 0 || !contains(result.value, row.args))
    changed.push(`${row.name}: ${result.text}`);
}
report("BFCL calls that reach their tool unchanged", calls.length, changed);

// ajv's check against the meta-schema says which schemas are valid; ours must agree.
const ajv = new Ajv({ strict: false, logger: false });
const misjudged = [];
let broken = 0;
for (const row of mcpTools) {
  const { $schema: _dialect, ...schema } = row.schema;
  const isValid = ajv.validateSchema(schema);
  const result = await echo(row).call({}, { onError() {} });
  const expected = !isValid
    ? "invalid-definition"
    : ajv.validate(schema, {})
      ? undefined
      : "invalid-arguments";
  if (!isValid) broken++;
  if ((result.ok ? undefined : result.error.kind) !== expected) misjudged.push(`${row.name}: ${result.text}`);
}
report(`MCP tools that can be called, or are reported as broken (${broken})`, mcpTools.length, misjudged);
