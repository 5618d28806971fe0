import { mapValues } from "../../json/json.js";
import type { SchemaGraph } from "../../schema/schema-graph.js";
import type { ArgumentSchema, ParsedArguments, ValidArguments } from "../parsed-arguments.js";
import { checkValue } from "../validate/check-value.js";
import { checkedSchemaOf } from "../validate/checked-schema.js";
import { embedSchemas } from "./embed-schemas.js";
import { usesRunner } from "./run-uses.js";
import type { SchemaUse } from "./schema-use.js";

/**
 * Completes a generated input with the user's own schemas, given by the JSON Pointer of their place. The generator
 * runs none of the user's code, and so has written only their types. For generated files.
 */
export function withSchemas(
  written: Readonly<Record<string, SchemaUse>>,
): (generated: ArgumentSchema) => ArgumentSchema {
  return (generated) => {
    const { validate, complete: _complete, ...rest } = generated;
    const uses = mapValues(written, evaluated);
    const ofTypes = checkedSchemaOf(generated);
    let runUses: ReturnType<typeof usesRunner> | undefined;

    async function check(valid: ValidArguments, graph: SchemaGraph): Promise<ParsedArguments> {
      // A doc tag or a hidden property inside a schema is known to the generator alone.
      const issues = validate?.(valid.json) ? [] : checkValue(ofTypes, valid.json);
      if (issues.length > 0) return { ok: false, issues };
      const built = generated.check ? await generated.check(valid, graph) : valid;
      return built.ok ? (runUses ??= usesRunner(graph, uses))(built) : built;
    }

    return { ...rest, ...embedSchemas(generated, uses), check };
  };
}

/** A use whose schema is read once, and now. */
function evaluated(use: SchemaUse): SchemaUse {
  const schema = use.schema();
  // The first call reports a module that fails to load.
  if (schema instanceof Promise) schema.catch(() => {});
  else if (!schema?.["~standard"]) {
    throw new TypeError(
      `A tool's schema, \`${String(use.schema)}\`, has no value yet. Register the tool after the schema's module has loaded.`,
    );
  }
  return { ...use, schema: () => schema };
}
