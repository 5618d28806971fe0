import type { StandardSchemaV1 } from "@standard-schema/spec";
import { isObject } from "../../json/json.js";

/** A schema from zod 4, ArkType, `schemaOf` or any other Standard Schema library that can give JSON Schema. */
export interface StandardSchema<Output = unknown> {
  readonly "~standard": StandardSchemaV1.Props<unknown, Output> & {
    readonly jsonSchema: {
      readonly input: (options: { readonly target: "draft-2020-12" | "draft-07" }) => Record<string, unknown>;
    };
  };
}

/** Marks a JSON Schema whose library fills the defaults: it may compute one anew each time, which JSON cannot show. */
export const OWN_DEFAULTS = /* @__PURE__ */ Symbol.for("toolcrib.ownDefaults");

export function isStandardSchema(schema: unknown): schema is StandardSchema {
  return (
    (isObject(schema) || typeof schema === "function") &&
    "~standard" in schema &&
    // zod puts a hidden `~standard` on the plain JSON Schemas that it writes, and those are meant as JSON Schema.
    !Object.hasOwn(schema, "$schema")
  );
}
