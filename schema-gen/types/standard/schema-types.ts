import type { ts } from "../../compiler.js";

/** The type at a path of properties. */
export function typeAt(
  checker: ts.TypeChecker,
  type: ts.Type | undefined,
  ...path: string[]
): ts.Type | undefined {
  for (const name of path) {
    const property = type && checker.getNonNullableType(type).getProperty(name);
    type = property && checker.getTypeOfSymbol(property);
  }
  return type;
}

/** Whether the values of a type are schemas: Standard Schemas, or those of a zod from before that standard. */
export function isSchemaType(type: ts.Type): boolean {
  const has = (name: string) => type.getProperty(name) !== undefined;
  return !type.isUnion() && (has("~standard") || (has("safeParse") && has("_def")));
}

/** The type that a Standard Schema takes or gives. */
export function sideOf(
  checker: ts.TypeChecker,
  schema: ts.Type,
  side: "input" | "output",
): ts.Type | undefined {
  return typeAt(checker, schema, "~standard", "types", side);
}
