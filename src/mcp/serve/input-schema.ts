import { convertSchema } from "../../dialects/convert-schema.js";
import { ANY_PROVIDER } from "../../dialects/dialect.js";
import type { Renames } from "../../dialects/property-names.js";
import { SchemaProblem } from "../../dialects/schema-node.js";
import { isLegalName, type NameRule } from "../../dialects/tool-names.js";
import { copyJson, isObject, type JsonSchema } from "../../json/json.js";
import { allSubschemas, mapSubschemas } from "../../schema/subschemas.js";

/** A tool's parameters as MCP lists them. */
export interface ListedInput {
  readonly inputSchema: JsonSchema;
  /** The own name of each property that is listed under another, by that other name. */
  readonly ownNames: Renames;
}

/** Clients refuse the whole list if the root of one input schema has any other shape. */
export function hasListableRoot({ type = "object", properties = {}, required = [] }: JsonSchema): boolean {
  return (
    type === "object" &&
    isObject(properties) &&
    Object.values(properties).every((schema) => isObject(schema) || typeof schema === "boolean") &&
    Array.isArray(required) &&
    required.every((name) => typeof name === "string")
  );
}

/** Legacy clients refuse `true` or `false` as the schema of a top-level property. */
export function withoutBooleanProperties(schema: JsonSchema): JsonSchema {
  if (!isObject(schema.properties)) return schema;
  const entries = Object.entries(schema.properties);
  const asObjects = entries.map(([name, value]) => [
    name,
    value === true ? {} : value === false ? { not: {} } : value,
  ]);
  return { ...schema, properties: Object.fromEntries(asObjects) };
}

/** VS Code refuses a tool with an array that has no `items`. The schema accepts the same values as before. */
export function withItems(source: JsonSchema): JsonSchema {
  const schema = mapSubschemas(source, withItems);
  const { type, items, prefixItems, maxItems = Infinity } = schema;
  if (items || ![type].flat().includes("array")) return schema;
  const members: unknown[] = Array.isArray(prefixItems) ? prefixItems : [];
  const isClosed = items === false || schema.unevaluatedItems === false;
  const limit = Math.min(Number(maxItems), isClosed ? members.length : Infinity);
  if (limit > members.length) return { ...schema, items: {} };
  // A client that knows no `prefixItems` applies `items` to the members.
  const distinct = [...new Map(members.map((member) => [JSON.stringify(member), member])).values()];
  return { ...schema, maxItems: limit, items: distinct.length > 1 ? { anyOf: distinct } : distinct[0] || {} };
}

/** Some providers refuse a union at the root. An `allOf` beside `properties` stays, as conformance requires. */
function needsRewriting(parameters: JsonSchema): boolean {
  if (parameters.oneOf ?? parameters.anyOf ?? (parameters.properties ? undefined : parameters.allOf))
    return true;
  return allSubschemas(parameters)
    .flatMap(({ properties }) => (isObject(properties) ? Object.keys(properties) : []))
    .some((name) => !isLegalName(name, ANY_PROVIDER.propertyNames as NameRule));
}

/** `parameters` in a form that the common clients take, changed only where one of them would refuse it. */
export function listedInput(parameters: JsonSchema): ListedInput {
  const converted = needsRewriting(parameters) ? convertSchema(parameters, ANY_PROVIDER) : undefined;
  const { schema, renames } =
    converted === undefined || converted instanceof SchemaProblem
      ? { schema: parameters, renames: [] }
      : { schema: copyJson(converted.schema), renames: [...converted.renames] };
  return {
    inputSchema: withItems(withoutBooleanProperties(schema)),
    ownNames: new Map(renames.map(([own, listed]) => [listed, own])),
  };
}
