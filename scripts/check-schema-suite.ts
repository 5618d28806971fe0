// Runs the JSON Schema Test Suite through `defineTool`. It fails on a difference that docs/arguments.md does not list.
// Usage: npm run check:schema-suite -- <a checkout of github.com/json-schema-org/JSON-Schema-Test-Suite>
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { defineTool, type ToolResult } from "toolcrib";

interface Group {
  readonly description: string;
  readonly schema: object | boolean;
  readonly tests: readonly { description: string; data: unknown; valid: boolean }[];
}

const folder = process.argv[2];
if (!folder) throw new Error("Give the folder of the JSON Schema Test Suite.");

const DRAFTS = {
  draft7: "http://json-schema.org/draft-07/schema#",
  "draft2019-09": "https://json-schema.org/draft/2019-09/schema",
  "draft2020-12": "https://json-schema.org/draft/2020-12/schema",
};
const KNOWN_DIFFERENCES: readonly [name: RegExp, reason: string][] = [
  [/^draft2020-12 format\.json .* only an annotation/, "formats are checked"],
  [/^draft7 ref\.json .*sibling/, "keywords beside a $ref apply"],
  [/ vocabulary\.json .* no validation/, "a custom meta-schema turns no keyword off"],
];

function verdictOn(name: string, valid: boolean, result: ToolResult): string {
  if (!result.ok && result.error.kind !== "invalid-arguments") {
    const isRemote = String(result.error.cause).includes("none is ever fetched");
    return isRemote ? "refused: needs a remote schema" : `UNEXPECTED: ${name}`;
  }
  if (result.ok === valid) return "agree";
  const known = KNOWN_DIFFERENCES.find(([pattern]) => pattern.test(name));
  return known ? `differ: ${known[1]}` : `UNEXPECTED: ${name}`;
}

const counts = new Map<string, number>();
for (const [draft, $schema] of Object.entries(DRAFTS)) {
  const directory = join(folder, "tests", draft);
  for (const file of readdirSync(directory).filter((name) => name.endsWith(".json"))) {
    for (const group of JSON.parse(readFileSync(join(directory, file), "utf8")) as Group[]) {
      // A tool's arguments are an object, so the case goes into a property, as a schema resource of its own.
      const { schema } = group;
      const value = typeof schema === "object" ? { $id: "https://suite.invalid/case", ...schema } : schema;
      const parameters = { $schema, type: "object", properties: { value }, required: ["value"] };
      const tool = defineTool({ name: "case", description: "", parameters, execute() {} });
      for (const { description, data, valid } of group.tests) {
        const result = await tool.call(JSON.stringify({ value: data }), { repair: false, onError() {} });
        const verdict = verdictOn(`${draft} ${file} ${group.description}: ${description}`, valid, result);
        counts.set(verdict, (counts.get(verdict) ?? 0) + 1);
      }
    }
  }
}
for (const [verdict, count] of counts) console.log(`${verdict}: ${count}`);
if (!counts.has("agree") || [...counts.keys()].some((verdict) => verdict.startsWith("UNEXPECTED")))
  process.exitCode = 1;
