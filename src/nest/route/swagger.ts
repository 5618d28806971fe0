// What @nestjs/swagger's decorators say about a route. They leave plain metadata, so the package is not needed.
import type { JsonSchema } from "../../json/json.js";
import type { Place } from "../parameters.js";
import type { Property } from "./standard-pipes.js";

/** One `@ApiParam` or `@ApiQuery`. */
export interface ApiParameter {
  readonly name: string;
  readonly in: string;
  readonly description?: string;
  readonly required?: boolean;
  readonly type?: unknown;
  readonly isArray?: boolean;
  readonly example?: unknown;
  readonly schema?: { readonly type?: string; readonly enum?: unknown[]; readonly items?: JsonSchema };
}

const TYPES = new Map<unknown, string>([
  [Number, "number"],
  [Boolean, "boolean"],
  ...["number", "integer", "boolean"].map((name) => [name, name] as const),
]);

/** The summary and the description in a method's `@ApiOperation`. */
export function operationText(handler: object): string {
  const { summary, description } = (Reflect.getMetadata("swagger/apiOperation", handler) ?? {}) as Record<
    string,
    string | undefined
  >;
  return [...new Set([summary, description])].filter(Boolean).join("\n\n");
}

/** The named parameters that a method documents for a place. */
export function apiParameters(handler: object, place: Place): ApiParameter[] {
  const all = (Reflect.getMetadata("swagger/apiParameters", handler) ?? []) as ApiParameter[];
  return all.filter((each) => each.name && each.in === (place === "param" ? "path" : place));
}

/** The schema of a value that the method's types say nothing about. */
export function documentedType({ type, isArray, schema }: Partial<ApiParameter> = {}): JsonSchema {
  const item = { type: TYPES.get(schema?.type ?? type) ?? "string" };
  return isArray || schema?.type === "array" ? { type: "array", items: schema?.items ?? item } : item;
}

/** A property with what its documentation adds. A doc comment wins. */
export function withApiDocs({ schema, isRequired }: Property, docs: ApiParameter | undefined): Property {
  const { description, example, required, schema: { enum: values } = {} } = docs ?? {};
  const fitsType = values?.every(
    (value) => typeof value === (schema.type === "integer" ? "number" : schema.type),
  );
  return {
    schema: {
      ...(description && { description }),
      ...(example !== undefined && typeof example !== "object" && { examples: [example] }),
      ...(fitsType && { enum: values }),
      ...schema,
    },
    isRequired: isRequired && required !== false,
  };
}
