import type { Json } from "../json/json.js";
import { intersection, union } from "./merge-schemas.js";
import { annotationsOf, constraintsOf, type SchemaNode, typesOf, valuesOf, without } from "./schema-node.js";

const KEYWORDS_OF: readonly [type: RegExp, keyword: RegExp][] = [
  [/^string$/, /^(m..Length|pattern|content.+)$/],
  [/^(string|number|integer)$/, /^format$/],
  [/^(number|integer)$/, /^((exclusiveM|m)..imum|multipleOf)$/],
  [/^array$/, /^(items|contains|.+Items|m..Contains)$/],
  [/^object$/, /^(properties|required|propertyNames|dependent.+|.+Properties)$/],
];

function typeOfValue(value: Json): string {
  if (value === null) return "null";
  return Array.isArray(value) ? "array" : typeof value;
}

function hasType(value: Json, type: string): boolean {
  return type === "integer" ? Number.isInteger(value) : typeOfValue(value) === type;
}

/** `node` for values of one type, without the keywords and listed values that belong to others. */
function narrow(node: SchemaNode, type: string): SchemaNode {
  const foreign = Object.keys(node).filter((keyword) =>
    KEYWORDS_OF.some(([types, keywords]) => keywords.test(keyword) && !types.test(type)),
  );
  const narrowed = { ...without(node, ...foreign), type };
  const values = valuesOf(node)?.filter((value) => hasType(value, type));
  if (values?.length === 0) return { not: {} };
  if (type === "null") return without(narrowed, "enum", "const");
  return values && node.enum ? { ...narrowed, enum: values } : narrowed;
}

/** The same schema as one node for each type that it names or lists values of. */
export function byType(node: SchemaNode): SchemaNode[] {
  const types = typesOf(node) ?? valuesOf(node)?.map(typeOfValue);
  return types ? [...new Set(types)].map((type) => narrow(node, type)) : [node];
}

/** The same schema with `anyOf` in place of a list of types, and a type beside each list of values. */
export function splitTypes(node: SchemaNode): SchemaNode {
  if (node.type === undefined && !valuesOf(node)) return node;
  return intersection([annotationsOf(node), union(byType(constraintsOf(node)))]);
}
