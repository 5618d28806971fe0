import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import type { FreshTypeSchema, TypeSchema } from "../src/arguments/generated-format.js";
import { copyJson, type JsonSchema } from "../src/json/json.js";
import { mapSubschemas } from "../src/schema/subschemas.js";
import { lazyParser } from "../src/arguments/lazy-parser.js";
import { loaded } from "../src/arguments/on-demand.js";
import { repairInput } from "../src/arguments/repair/repair-input.js";
import { ArgumentParser } from "../src/arguments/argument-parser.js";
import type { ParsedArguments } from "../src/arguments/parsed-arguments.js";
import { GENERATED, generatedSource } from "../src/toolbox/input-source.js";
import { generatedOrThrow } from "./not-ready.js";

/** What `schemaOf<T>()` gives: a Standard Schema that also has a JSON Schema. */
export interface SchemaOf<T> {
  readonly "~standard": StandardSchemaV1.Props<unknown, T> & StandardJSONSchemaV1.Props<unknown, T>;
}

/**
 * A Standard Schema for a type, for a hand-written `Tool`, a typed answer, or any library that takes one.
 *
 * @example
 * const { output } = await agent.run("Sum up the order.", { output: schemaOf<Summary>() });
 */
export function schemaOf<T>(schema?: FreshTypeSchema<T>): SchemaOf<T> {
  const generated = (): TypeSchema => generatedOrThrow(schema, "schemaOf<T>()");
  let parser: ArgumentParser | Promise<ArgumentParser> | undefined;

  // Some libraries refuse a `validate` that is asynchronous, so this one is so only where it must be.
  function validate(value: unknown): StandardSchemaV1.Result<T> | Promise<StandardSchemaV1.Result<T>> {
    if (!parser) {
      // A refusal must not wait for an import, since callers of `validate` may need its answer at once.
      loaded.repairInput ??= repairInput;
      const source = generatedSource(generated());
      parser = source.validate ? new ArgumentParser(source) : lazyParser(source)();
    }
    const settings = { repair: false, isValue: true };
    const parsed =
      parser instanceof Promise
        ? parser.then((ready) => ready.parse(value, settings))
        : parser.parse(value, settings);
    return parsed instanceof Promise ? parsed.then(resultOf<T>) : resultOf<T>(parsed);
  }

  function jsonSchema({ target }: StandardJSONSchemaV1.Options): Record<string, unknown> {
    if (target !== "draft-07" && target !== "draft-2020-12")
      throw new Error(`schemaOf gives draft-2020-12 and draft-07, not ${target}.`);
    // Some libraries edit the schema that they are given.
    const copy = copyJson(generatedSource(generated()).parameters);
    return target === "draft-07" ? withDraft7Tuples(copy) : copy;
  }

  const standard = {
    version: 1,
    vendor: "toolcrib",
    validate,
    jsonSchema: { input: jsonSchema, output: jsonSchema },
  } as const;
  return Object.defineProperty({ "~standard": standard }, GENERATED, { value: generated });
}

function resultOf<T>(parsed: ParsedArguments): StandardSchemaV1.Result<T> {
  return parsed.ok ? { value: parsed.value as T } : { issues: parsed.issues };
}

function withDraft7Tuples(schema: JsonSchema): JsonSchema {
  const converted = mapSubschemas(schema, withDraft7Tuples);
  const { prefixItems, items, ...rest } = converted;
  if (!prefixItems) return converted;
  return { ...rest, items: prefixItems, ...(items !== undefined && { additionalItems: items }) };
}
