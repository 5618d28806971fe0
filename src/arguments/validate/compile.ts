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
import type { Validator } from "../generated-format.js";
import type { JsonSchema } from "../../json/json.js";
import { SchemaInterpreter } from "../../schema/interpreter.js";
import { normalize } from "../../schema/normalize.js";
import { regExpOf, type SchemaObject } from "../../schema/schema-object.js";
import { SchemaGraph } from "../../schema/schema-graph.js";

/** An ajv that only says yes or no, and has our keywords. */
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
export function prepare(schema: JsonSchema, ignored?: readonly string[]): AjvSchema & { root: SchemaObject } {
  const root = normalize(schema, metaSchema, ignored);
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

/** The validator of a hand-written schema, and the schema as repair and feedback read it. */
export function compile(
  schema: JsonSchema,
  ignored?: readonly string[],
): { root: SchemaObject; validate: Validator } {
  const prepared = prepare(schema, ignored);
  const { root } = prepared;
  return {
    root,
    validate: Object.assign(prepared.tracksEvaluated ? interpreted(root) : compiled(prepared), { formats }),
  };
}

function compiled(prepared: AjvSchema): Validator {
  // An ajv keeps all that it ever compiled, so a shared one would grow with every tool that is dropped.
  const ajv = createAjv({
    regExp: Object.assign((pattern: string) => regExpOf(pattern), { code: "new RegExp" }),
  });
  const validate = compileInto(ajv, prepared, "tool");
  return prepared.remembers ? (data) => validate.call([], data) : validate;
}

/** For the `unevaluated` keywords. ajv's tracking for them throws on `patternProperties` beside a union. */
function interpreted(node: SchemaObject): Validator {
  const graph = new SchemaGraph(node, formats);
  return (data) => new SchemaInterpreter(graph).accepts(node, data);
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
