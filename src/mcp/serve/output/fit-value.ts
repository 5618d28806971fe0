import { exactNumber, NUMBER } from "../../../json/exact-number.js";
import { isObject, type JsonSchema } from "../../../json/json.js";
import { SchemaInterpreter } from "../../../schema/interpreter.js";
import type { Schema } from "../../../schema/schema-object.js";
import { graphOf } from "../../output-schema.js";

const NUMBER_TEXT = /* @__PURE__ */ new RegExp(`^${NUMBER.source}$`);

/** The same value in the type that a database driver should have given: `"12.50"` for a decimal, `1` for true. */
function otherForms(value: unknown): unknown[] {
  if (typeof value === "string") return NUMBER_TEXT.test(value) ? [exactNumber(value) ?? value] : [];
  if (typeof value !== "number") return [];
  return value === 0 || value === 1 ? [value === 1, String(value)] : [String(value)];
}

/**
 * A copy of a JSON value that is closer to `schema` and has lost nothing: a `null` property that the schema does not
 * allow is left out, and numbers and booleans get their declared type. The copy may still not match.
 */
export function fitValue(schema: JsonSchema, json: unknown): unknown {
  const graph = graphOf(schema);
  const interpreter = new SchemaInterpreter(graph);
  const fits = (schemas: readonly Schema[], value: unknown): boolean =>
    schemas.length === 0 || schemas.some((one) => interpreter.accepts(one, value));

  function fit(schemas: readonly Schema[], value: unknown): unknown {
    if (fits(schemas, value)) return value;
    if (!Array.isArray(value) && !isObject(value))
      return otherForms(value).find((form) => fits(schemas, form)) ?? value;
    const nodes = [...new Set(schemas.flatMap((one) => graph.reachable(one)))];
    const schemasAt = (key: string | number): Schema[] =>
      nodes.flatMap((node) => interpreter.childSchemas(node, value, key));
    if (Array.isArray(value)) return value.map((item, index) => fit(schemasAt(index), item));
    return Object.fromEntries(
      Object.entries(value)
        .filter(([key, member]) => member !== null || fits(schemasAt(key), null))
        .map(([key, member]) => [key, fit(schemasAt(key), member)]),
    );
  }
  return fit([graph.root], json);
}
