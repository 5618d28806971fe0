import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { defineTool } from "toolcrib";
import { z } from "zod";
import { BENCH, node, TSPC, TYPIA_PLUGINS, writeProject } from "../projects.js";

const cases = readFileSync(join(BENCH, "../test/arguments/model-arguments.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map(JSON.parse);

/** The type that a typia user would write for one of the cases' schemas. */
function typeOf(schema) {
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(" | ");
  if (Array.isArray(schema.type)) return schema.type.map((type) => typeOf({ type })).join(" | ");
  if (schema.type === "integer") return '(number & tags.Type<"int64">)';
  if (schema.type === "array") return `(${typeOf(schema.items)})[]`;
  if (schema.type !== "object") return schema.type;
  const optional = (key) => (schema.required?.includes(key) ? "" : "?");
  return `{ ${Object.entries(schema.properties).map(([key, inner]) => `${key}${optional(key)}: ${typeOf(inner)}`)} }`;
}

async function typiaFunctions() {
  const methods = cases.map(({ schema }, n) => `case${n}(args: ${typeOf(schema)}): void;`).join("\n");
  const source = `import typia, { type tags } from "typia";
interface Cases {\n${methods}\n}
export default typia.llm.application<Cases, { equals: true }>().functions;`;
  const dir = writeProject("typia-cases", { "index.ts": source }, TYPIA_PLUGINS);
  node([TSPC], dir);
  return (await import(pathToFileURL(join(dir, "index.js")))).default;
}

/** typia leaves defaults to the method, so they are applied as a method would. */
function withDefaults({ properties }, args) {
  const defaults = Object.entries(properties).flatMap(([key, inner]) =>
    "default" in inner ? [[key, inner.default]] : [],
  );
  return { ...Object.fromEntries(defaults), ...args };
}

export async function repair() {
  const functions = await typiaFunctions();
  // Each gives the arguments that would reach the tool, or nothing for a refusal.
  const readers = {
    toolcrib: async ({ schema, raw }) =>
      (
        await defineTool({ name: "t", description: "", parameters: schema, execute: (args) => args }).call(
          raw,
        )
      ).value,
    typia: ({ schema, raw }, n) => {
      const { parse, validate } = functions.find(({ name }) => name === `case${n}`);
      const parsed = parse(raw);
      return parsed.success && validate(parsed.data).success ? withDefaults(schema, parsed.data) : undefined;
    },
    zod: ({ schema, raw }) => {
      try {
        return z.fromJSONSchema(schema).safeParse(JSON.parse(raw)).data;
      } catch {
        return undefined;
      }
    },
  };
  console.log(`\nImperfect arguments, ${cases.length} cases`);
  for (const [name, read] of Object.entries(readers)) {
    const counts = { right: 0, refused: 0, ran: 0 };
    for (const [n, one] of cases.entries()) {
      const args = await read(one, n);
      counts[isDeepStrictEqual(args, one.expect.args) ? "right" : args === undefined ? "refused" : "ran"]++;
    }
    console.log(
      `  ${name.padEnd(10)} ${counts.right} right, ${counts.refused} refused though repairable, ${counts.ran} ran against the policy`,
    );
  }
}
