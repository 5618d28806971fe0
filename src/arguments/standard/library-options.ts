// JSON has no dates and no bigints, and Standard Schema leaves it to each library's options what to write for them.
import { copyJson } from "../../json/json.js";
import type { MarkedSchema } from "./marks.js";

/** As the generator writes a `Date` and a `bigint`. */
const CONVERTED: Readonly<Record<string, MarkedSchema>> = {
  date: {
    anyOf: [
      { type: "string", format: "date-time", $convert: "date" },
      { type: "string", format: "date", $convert: "date" },
    ],
  },
  bigint: {
    anyOf: [
      { type: "string", pattern: "^-?[0-9]+$", $convert: "bigint" },
      { type: "integer", minimum: -9007199254740991, maximum: 9007199254740991, $convert: "bigint" },
    ],
  },
};

const NOT_IN_ZODS_JSON = /^(?:instanceof|symbol|undefined|void|nan|function|transform|map|set)$/;

const OPTIONS: Readonly<Record<string, Record<string, unknown>>> = {
  zod: {
    unrepresentable: "any",
    override(node: {
      zodSchema: { _zod: { def: { type: string }; bag: { Class?: unknown } } };
      jsonSchema: MarkedSchema;
    }): void {
      const { def, bag } = node.zodSchema._zod;
      const type = bag.Class ? "instanceof" : def.type;
      if (NOT_IN_ZODS_JSON.test(type)) throw new Error(`JSON Schema cannot represent zod's \`${type}\``);
      Object.assign(node.jsonSchema, copyJson(CONVERTED[type]));
    },
  },
  valibot: {
    // A check that has no keyword still runs.
    errorMode: "ignore",
    overrideSchema(node: { valibotSchema: { type: string }; errors?: string[] }): MarkedSchema | undefined {
      const converted = copyJson(CONVERTED[node.valibotSchema.type]);
      if (!converted && node.errors && node.valibotSchema.type !== "custom") throw new Error(node.errors[0]);
      return converted;
    },
  },
  arktype: { fallback: { date: ({ base }: { base: object }) => ({ ...base, ...copyJson(CONVERTED.date) }) } },
};

/** The `libraryOptions` with which a library writes the JSON Schema of a tool. */
export function libraryOptionsOf(vendor: string): Record<string, unknown> | undefined {
  return OPTIONS[vendor];
}
