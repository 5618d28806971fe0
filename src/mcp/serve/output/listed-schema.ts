// Official clients throw on a successful result whose structured content is missing or does not match the listed
// output schema. So the listed schema is wider than the declared one, and every result has a form that matches it.
import { isObject, type JsonSchema } from "../../../json/json.js";
import { mapSubschemas } from "../../../schema/subschemas.js";
import { FALLBACK_KEY, outputIssues } from "../../output-schema.js";

/** Keywords that stored data often breaks, and that validators disagree on. Removing one only widens a schema. */
const CONSTRAINT =
  /^(?:(?:min|max|exclusiveM|formatM|formatExclusiveM|unevaluated|dependent)\w*|required|dependencies|multipleOf|uniqueItems|contains|pattern|patternProperties|propertyNames|format|not|if|then|else)$/;
const OBJECT_KEYWORDS = ["properties", "patternProperties", "additionalProperties", "required"];
/** The keywords, other than `type`, that can reject an object or a string once the constraints are gone. */
const RESTRICTING = ["enum", "const", "anyOf", "allOf", "$ref", "$dynamicRef", "$recursiveRef"];
/** A string that no `enum` lists. */
const ANY_TEXT = "\0";

/** The SDK lists such a schema with `type: "object"`, so results must be checked against that too. */
export function withObjectType(schema: JsonSchema): JsonSchema {
  return OBJECT_KEYWORDS.some((keyword) => keyword in schema) ? { type: "object", ...schema } : schema;
}

/** The schema's types, names and descriptions, with every property optional and every object open. */
function withoutConstraints(schema: JsonSchema): JsonSchema {
  const { oneOf, ...copy }: Record<string, unknown> = Object.fromEntries(
    Object.entries(withObjectType(schema)).filter(([keyword]) => !CONSTRAINT.test(keyword)),
  );
  if (copy.additionalProperties === false || schema.patternProperties) delete copy.additionalProperties;
  // Without `required`, a value may match several members.
  if (oneOf) copy.anyOf ??= oneOf;
  if (typeof schema.format === "string")
    copy.description = [schema.description, `Format: ${schema.format}.`].filter(Boolean).join(" ");
  return mapSubschemas(copy, withoutConstraints);
}

/** The schema without the keywords that the ajv of an official client refuses or misreads. */
function forEveryClient(schema: JsonSchema, keepIds: boolean): JsonSchema {
  const copy: Record<string, unknown> = { ...schema };
  // Version 2 clients refuse an array as `items`. Version 1 clients apply `items` to the members of a tuple too.
  if (Array.isArray(copy.items)) copy.prefixItems = copy.items;
  if (copy.prefixItems) for (const keyword of ["items", "additionalItems"]) delete copy[keyword];
  if (copy.nullable !== true || !copy.type) delete copy.nullable;
  delete copy.id;
  // Clients cache a validator by `$id`, so they would check one tool's result against another tool's schema.
  if (!keepIds && !String(copy.$id).startsWith("#")) delete copy.$id;
  return mapSubschemas(copy, (child) => forEveryClient(child, keepIds));
}

/** The output schema to list for a tool. It accepts a result's text, either as it is or under `FALLBACK_KEY`. */
export function listedSchema(declared: JsonSchema): JsonSchema {
  const refersById = /"\$ref":"[^#]/.test(JSON.stringify(declared));
  const schema = forEveryClient(withoutConstraints(declared), refersById);
  const accepts = (value: unknown): boolean => outputIssues(schema, value).length === 0;
  if (accepts({ [FALLBACK_KEY]: ANY_TEXT }) || accepts(ANY_TEXT)) return schema;

  const text = {
    type: "string",
    description: "The result as text, if it does not have the usual structure.",
  };
  const properties = { ...(isObject(schema.properties) && schema.properties), [FALLBACK_KEY]: text };
  if (!RESTRICTING.some((keyword) => keyword in schema)) {
    const types = [...new Set([schema.type, "object"].flat())];
    return { ...schema, type: types.length > 1 ? types : "object", properties };
  }
  const { $schema, $id, $defs, definitions, ...usual } = schema;
  const shared = Object.entries({ $schema, $id, $defs, definitions }).filter(
    ([, value]) => value !== undefined,
  );
  const fallback = { type: "object", properties: { [FALLBACK_KEY]: text }, required: [FALLBACK_KEY] };
  return { ...Object.fromEntries(shared), anyOf: [usual, fallback] };
}
