import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import type { TypeSchema } from "../src/arguments/generated-format.js";
import { copyJson, isObject } from "../src/json/json.js";
import { lazyParser } from "../src/arguments/lazy-parser.js";
import { ArgumentParser } from "../src/arguments/argument-parser.js";
import type { ParsedArguments } from "../src/arguments/parsed-arguments.js";
import { GENERATED } from "../src/toolbox/input-source.js";
import { generatedOrThrow } from "./generated-tool.js";

/** What `schemaOf<T>()` gives: a Standard Schema that also has a JSON Schema. */
export interface SchemaOf<T> {
  readonly "~standard": StandardSchemaV1.Props<unknown, T> & StandardJSONSchemaV1.Props<unknown, T>;
}

/**
 * A Standard Schema for a type, for a hand-written `Tool`, a typed answer, or any library that takes one.
 * `toolcrib generate` rewrites `schemaOf<T>()` to `schemaOf<T>(schemas.T)`.
 */
export function schemaOf<T>(schema?: TypeSchema): SchemaOf<T> {
  const generated = (): TypeSchema => generatedOrThrow(schema, "schemaOf<T>()");
  let reader: ArgumentParser | Promise<ArgumentParser> | undefined;

  function validate(value: unknown): StandardSchemaV1.Result<T> | Promise<StandardSchemaV1.Result<T>> {
    const check = (ready: ArgumentParser): StandardSchemaV1.Result<T> => {
      // Without another library's checks, a reader never waits.
      const reading = ready.parse(value, { repair: false, isValue: true }) as ParsedArguments;
      return reading.ok ? { value: reading.value as T } : { issues: reading.issues };
    };
    if (!reader) {
      const source = { ...generated(), isGenerated: true };
      // Some libraries refuse a `validate` that waits, so the reader is not loaded lazily unless ajv must be.
      reader = source.validate ? new ArgumentParser(source) : lazyParser(source)();
    }
    return reader instanceof Promise ? reader.then(check) : check(reader);
  }

  function jsonSchema({ target }: StandardJSONSchemaV1.Options): Record<string, unknown> {
    // Some libraries edit the schema that they are given.
    const copy = copyJson(generated().parameters);
    if (target === "draft-07") useDraft7Tuples(copy);
    else if (target !== "draft-2020-12")
      throw new Error(`schemaOf gives draft-2020-12 and draft-07, not ${target}.`);
    return copy;
  }

  const standard = {
    version: 1,
    vendor: "toolcrib",
    validate,
    jsonSchema: { input: jsonSchema, output: jsonSchema },
  } as const;
  return Object.defineProperty({ "~standard": standard }, GENERATED, { value: generated });
}

function useDraft7Tuples(node: unknown): void {
  if (Array.isArray(node)) return node.forEach(useDraft7Tuples);
  if (!isObject(node)) return;
  if (node.prefixItems) {
    if (node.items !== undefined) node.additionalItems = node.items;
    node.items = node.prefixItems;
    delete node.prefixItems;
  }
  for (const map of [node.properties, node.patternProperties, node.$defs])
    if (isObject(map)) useDraft7Tuples(Object.values(map));
  useDraft7Tuples([
    node.items,
    node.additionalItems,
    node.additionalProperties,
    node.anyOf,
    node.oneOf,
    node.allOf,
    node.not,
  ]);
}
