import type { GeneratedInput } from "../arguments/generated-format.js";
import { isObject, type JsonSchema } from "../json/json.js";
import type { ArgumentSchema } from "../arguments/parsed-arguments.js";
import { standardSource } from "../arguments/standard/standard-source.js";
import { isStandardSchema } from "../arguments/validate/standard-schema.js";

/** The method by which a `schemaOf` schema gives its generated form. It throws if there is none yet. */
export const GENERATED = /* @__PURE__ */ Symbol.for("toolcrib.generated");

/** What to read input against, for a generated input. The user's own schemas must exist by now. */
export function generatedSource(generated: GeneratedInput): ArgumentSchema {
  const source: ArgumentSchema = { ...generated, isGenerated: true };
  return source.complete ? source.complete(source) : source;
}

/** What to read input against, for a schema of any kind. Throws if it is no schema. */
export function inputSourceOf(schema: unknown): ArgumentSchema {
  if (isObject(schema) && GENERATED in schema)
    return generatedSource((schema[GENERATED] as () => GeneratedInput)());
  if (isStandardSchema(schema)) return standardSource(schema);
  if (!isObject(schema)) throw new TypeError("it must be a JSON Schema object or a Standard Schema");
  return { parameters: schema };
}

/** The source for a tool's arguments, which are always an object. Throws if the schema takes something else. */
export function argumentsSourceOf(source: ArgumentSchema): ArgumentSchema {
  const { type }: JsonSchema = source.parameters;
  if (type === "object") return source;
  if (type !== undefined && !(Array.isArray(type) && type.includes("object"))) {
    throw new TypeError(
      `its root must have the type "object", not ${JSON.stringify(type)}; put the value in a property`,
    );
  }
  const { validate } = source;
  return {
    ...source,
    parameters: { ...source.parameters, type: "object" },
    ...(validate && {
      validate: Object.assign((data: unknown) => isObject(data) && validate(data), validate),
    }),
  };
}
