/** A draft 2020-12 schema whose references all point into its own root. */
export type Schema = boolean | SchemaObject;

/** The keywords of a schema that bear on validation. */
export interface SchemaObject {
  $ref?: string;
  $defs?: Record<string, Schema>;
  type?: string | string[];
  enum?: unknown[];
  const?: unknown;
  default?: unknown;
  allOf?: Schema[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  not?: Schema;
  if?: Schema;
  then?: Schema;
  else?: Schema;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  multipleOf?: number;
  minLength?: number;
  maxLength?: number;
  pattern?: string;
  format?: string;
  prefixItems?: Schema[];
  items?: Schema;
  unevaluatedItems?: Schema;
  contains?: Schema;
  minContains?: number;
  maxContains?: number;
  minItems?: number;
  maxItems?: number;
  uniqueItems?: boolean;
  properties?: Record<string, Schema>;
  patternProperties?: Record<string, Schema>;
  additionalProperties?: Schema;
  unevaluatedProperties?: Schema;
  propertyNames?: Schema;
  required?: string[];
  dependentRequired?: Record<string, string[]>;
  dependentSchemas?: Record<string, Schema>;
  minProperties?: number;
  maxProperties?: number;
}

/** The JSON types. An integer is a `number` here. */
export type Kind = "null" | "boolean" | "number" | "string" | "array" | "object";

/** The JSON type of a value. A `bigint` stands for an integer literal that a double cannot hold. */
export function kindOf(value: unknown): Kind {
  if (typeof value === "bigint") return "number";
  return value === null ? "null" : Array.isArray(value) ? "array" : (typeof value as Kind);
}

/** Whether the `type` keyword, if there is one, lists `type`. */
export function allowsType(node: SchemaObject, type: string): boolean {
  return (
    node.type === undefined || node.type === type || (Array.isArray(node.type) && node.type.includes(type))
  );
}

/** The values that `const` or `enum` allows. */
export function ownLiterals(node: SchemaObject): unknown[] | undefined {
  return node.const === undefined ? node.enum : [node.const];
}

/** The schema that `properties` gives for `key`. */
export function declared(node: SchemaObject, key: string): Schema | undefined {
  return node.properties && Object.hasOwn(node.properties, key) ? node.properties[key] : undefined;
}

/** The schema for the item at `index`. */
export function itemSchema(node: SchemaObject, index: number): Schema | undefined {
  return node.prefixItems?.[index] ?? node.items;
}

/** Whether a schema says something about a value, other than that any or none will do. */
export function isConstraining(schema: Schema | undefined): schema is SchemaObject {
  return typeof schema === "object" && Object.keys(schema).length > 0;
}
