// The only way to ajv's compiler. Load it with import(), so that generated tools never pay for it.
import { Ajv2020, type CodeOptions, type ValidateFunction } from "ajv/dist/2020.js";
import { OWN_KEYWORDS } from "./ajv-keywords.js";
import { ajvSchemaOf, type AjvSchema } from "./ajv-schema.js";
import { formats } from "./formats.js";
import type { Validator } from "./generated-format.js";
import type { JsonSchema } from "./json.js";
import { normalize } from "./normalize.js";
import { regExpOf, type Rules } from "./rules.js";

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
  for (const definition of OWN_KEYWORDS) ajv.removeKeyword(String(definition.keyword)).addKeyword(definition);
  // References are resolved beforehand, and passing dynamic anchors along costs an object on every call.
  ajv.opts.dynamicRef = false;
  return ajv;
}

/** A schema of any draft as repair and feedback read it, and as ajv does. Throws if it is broken. */
export function prepare(schema: JsonSchema, checksFormats = true): AjvSchema & { rules: Rules } {
  const rules = normalize(schema, metaSchema);
  return { rules, ...ajvSchemaOf(rules, (name) => checksFormats && Object.hasOwn(formats, name)) };
}

/** Compiles a prepared schema, and adds it to `ajv` under `key`. */
export function compileInto(ajv: Ajv2020, prepared: AjvSchema, key: string): ValidateFunction {
  // Both slow every check, so they are on only for a schema that needs them.
  ajv.opts.ownProperties = prepared.namesInherited;
  ajv.opts.unevaluated = prepared.tracksEvaluated;
  return ajv.addSchema(prepared.schema, key).getSchema(key) as ValidateFunction;
}

/** The validator of a hand-written schema, and the schema as repair and feedback read it. */
export function compile(schema: JsonSchema, checksFormats: boolean): { rules: Rules; validate: Validator } {
  // An ajv keeps all that it ever compiled, so a shared one would grow with every tool that is dropped.
  const ajv = createAjv({
    regExp: Object.assign((pattern: string) => regExpOf(pattern), { code: "new RegExp" }),
  });
  const prepared = prepare(schema, checksFormats);
  const compiled = compileInto(ajv, prepared, "tool");
  const validate: Validator = prepared.remembers ? (data) => compiled.call([], data) : compiled;
  if (checksFormats) validate.formats = formats;
  return { rules: prepared.rules, validate };
}

/** JSON Schema's own schemas, which a tool that takes a schema may refer to. */
function metaSchema(uri: string): unknown {
  if (!uri.includes("//json-schema.org/")) return undefined;
  const schema = new Ajv2020({ validateSchema: false }).schemas[uri]?.schema ?? OLDER_DRAFT;
  // Its defaults say what a missing keyword means, and are not for filling in.
  return JSON.parse(JSON.stringify(schema, (key, value: unknown) => (key === "default" ? undefined : value)));
}

/** ajv's class for 2020-12 does not hold the older drafts' schemas, so only their type is checked. */
const OLDER_DRAFT = { type: ["object", "boolean"] };
