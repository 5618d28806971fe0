// The only way to ajv's compiler. Load it with import(), so that generated tools never pay for it.
import { Ajv } from "ajv";
import { Ajv2019 } from "ajv/dist/2019.js";
import {
  Ajv2020,
  type CodeKeywordDefinition,
  type CodeOptions,
  type ValidateFunction,
} from "ajv/dist/2020.js";
import { flatProperties, OWN_KEYWORDS } from "./ajv-keywords.js";
import { ajvSchemaOf, type AjvSchema } from "./ajv-schema.js";
import { formats } from "../../schema/formats.js";
import type { CompiledSchema } from "./validator.js";
import type { JsonSchema } from "../../json/json.js";
import { normalize, type SkippedChecks } from "../../schema/normalize.js";
import { regExpOf } from "../../schema/patterns.js";
import type { SchemaObject } from "../../schema/schema-object.js";

/** An ajv that builds no error messages, and has our keywords. */
export function createAjv(code: CodeOptions): Ajv2020 {
  const ajv = new Ajv2020({
    meta: false,
    validateSchema: false,
    strict: false,
    strictNumbers: false,
    logger: false,
    messages: false,
    inlineRefs: false,
    passContext: true,
    code,
  });
  const properties = flatProperties(ajv.getKeyword("properties") as CodeKeywordDefinition);
  for (const definition of [...OWN_KEYWORDS, properties])
    ajv.removeKeyword(String(definition.keyword)).addKeyword(definition);
  // The class turns both on whatever it is told, and both cost objects on every call.
  ajv.opts.dynamicRef = ajv.opts.unevaluated = false;
  return ajv;
}

/** A schema of any draft as repair and feedback read it, and as ajv does. Throws if it is broken. */
export function prepare(schema: JsonSchema, skipped?: SkippedChecks): AjvSchema & { root: SchemaObject } {
  const root = normalize(schema, metaSchema, skipped);
  return { root, ...ajvSchemaOf(root, (name) => Object.hasOwn(formats, name)) };
}

/** Compiles a prepared schema, and adds it to `ajv` under `key`. */
export function compileInto(ajv: Ajv2020, prepared: AjvSchema, key: string): ValidateFunction {
  if (prepared.tracksEvaluated)
    throw new Error("unevaluatedProperties and unevaluatedItems cannot be compiled");
  // It slows every check, so it is on only for a schema that needs it.
  ajv.opts.ownProperties = prepared.namesInherited;
  return ajv.addSchema(prepared.schema, key).getSchema(key) as ValidateFunction;
}

/**
 * A hand-written schema in normalized form, with its validator. There is no validator for the `unevaluated`
 * keywords, because ajv's tracking for them throws on `patternProperties` beside a union, and none where the platform
 * forbids generating code. The interpreter then takes its place.
 */
export function compile(schema: JsonSchema, skipped?: SkippedChecks): CompiledSchema {
  const prepared = prepare(schema, skipped);
  const { root } = prepared;
  if (prepared.tracksEvaluated) return { root, formats };
  // An ajv keeps all that it ever compiled, so a shared one would grow with every tool that is dropped.
  const ajv = createAjv({
    // `normalize` has refused the patterns that do not compile.
    regExp: Object.assign((pattern: string) => regExpOf(pattern) as RegExp, { code: "new RegExp" }),
  });
  try {
    const validate = compileInto(ajv, prepared, "tool");
    return { root, formats, validate: prepared.remembers ? (data) => validate.call([], data) : validate };
  } catch (error) {
    if ((error as Error | undefined)?.name === "EvalError") return { root, formats };
    throw error;
  }
}

/** JSON Schema's own schemas, which a tool that takes a schema may refer to. */
function metaSchema(uri: string): unknown {
  if (!uri.includes("//json-schema.org/")) return undefined;
  const Draft = uri.includes("2020-12") ? Ajv2020 : uri.includes("2019-09") ? Ajv2019 : Ajv;
  const schema = new Draft({ validateSchema: false }).schemas[uri]?.schema;
  // Its defaults say what a missing keyword means, and are not for filling in.
  const withoutDefaults = (key: string, value: unknown): unknown => (key === "default" ? undefined : value);
  return schema && JSON.parse(JSON.stringify(schema, withoutDefaults));
}
