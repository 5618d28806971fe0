import { copyJson } from "../../json/json.js";
import type { ArgumentSchema } from "../parsed-arguments.js";
import { OWN_DEFAULTS, type StandardSchema } from "../validate/standard-schema.js";
import { jsonSchemaOf } from "./json-schema-of.js";
import { fillOwnDefaults } from "./own-defaults.js";
import { takeMarks } from "./marks.js";
import { runSchema } from "./standard-check.js";

/** What to read input against, for a schema of another library. Throws if that cannot give a JSON Schema. */
export function standardSource(schema: StandardSchema): ArgumentSchema {
  const { parameters, conversions, unchecked } = takeMarks(jsonSchemaOf(schema));
  return {
    parameters: Object.defineProperty(parameters, OWN_DEFAULTS, {}),
    conversions,
    unchecked,
    // Conversions point into the schema as it is written. Only libraries that write draft 2020-12 get any.
    isGenerated: Object.keys(conversions).length > 0,
    async check(valid) {
      const result = await runSchema(schema, valid.value === valid.json ? copyJson(valid.json) : valid.value);
      if (!result.ok) return result;
      const withDefaults = result.keepsShape
        ? undefined
        : () => fillOwnDefaults(schema, copyJson(valid.json));
      return { ...valid, ...result, withDefaults };
    },
  };
}
