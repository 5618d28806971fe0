import type { Json } from "../../../src/json/json.js";
import { CONSTRAINTS } from "../docs/tag-names.js";
import type { Draft } from "./model.js";
import { alternativesOf, kindsOf, type Definitions } from "./subschemas.js";
import { formatKind } from "./tag-value.js";

const RANGES = [
  ["minimum", "maximum"],
  ["minLength", "maxLength"],
  ["minItems", "maxItems"],
  ["minProperties", "maxProperties"],
] as const;

/** Adds a constraint to each member of `schema` of a matching type. Returns the reason if it cannot apply. */
export function constrain(
  schema: Draft,
  name: string,
  value: Json,
  definitions: Definitions,
): string | undefined {
  const kinds = name === "format" ? [formatKind(String(value))] : (CONSTRAINTS.get(name) ?? []);
  const members = alternativesOf(schema, definitions);
  const isScalar = kinds.includes("number") || kinds.includes("string");
  if (isScalar && members.some(({ $convert }) => $convert === "bigint")) {
    return "cannot apply to a `bigint`, which may come as a string or as a number";
  }
  if (name === "format" && members.some(({ $convert }) => $convert === "date"))
    return narrowDate(schema, value);
  if (
    name.endsWith("Length") &&
    members.some(({ $convert }) => $convert === "date" || $convert === "bytes" || $convert === "buffer")
  ) {
    return "cannot apply to a `Date` or a `Uint8Array`: it would count the characters that stand for it";
  }
  const isAbout = (member: Draft) =>
    (member.type !== undefined || member.anyOf !== undefined || member.$ref !== undefined) &&
    kindsOf(member, definitions).some((kind) => kinds.includes(kind));
  if (!isAbout(schema)) {
    const actual =
      schema.type || schema.anyOf || schema.$ref ? kindsOf(schema, definitions).join(" or ") : "any";
    return `cannot apply to a value of the type ${actual}: it is for the type ${kinds.join(" or ")}`;
  }
  const targets = (member: Draft): Draft[] => member.anyOf?.filter(isAbout).flatMap(targets) ?? [member];
  if (value === false) return undefined;
  for (const target of targets(schema)) add(target, name, value);
  return targets(schema).some(isEmpty)
    ? "leaves no value that fits, together with the other bounds"
    : undefined;
}

/** Limits the strings and numbers that `schema` accepts to `values`. Members that it would empty are left alone. */
export function restrictTo(schema: Draft, values: readonly Json[]): void {
  for (const member of schema.anyOf ?? []) restrictTo(member, values);
  if (schema.$convert || schema.const !== undefined) return;
  const types = [schema.type].flat().map((type) => (type === "integer" ? "number" : type));
  const known = schema.enum as Json[] | undefined;
  const kept = values.filter((value) => (known ? known.includes(value) : types.includes(typeof value)));
  if (kept.length > 0) schema.enum = [...new Set([...kept, ...(types.includes("null") ? [null] : [])])];
}

/** A date is a union of its two formats, so `@format` picks one. */
function narrowDate(schema: Draft, format: Json): string | undefined {
  if (format !== "date" && format !== "date-time")
    return "cannot apply to a `Date`, which is a date-time or a date";
  if (!schema.anyOf) return schema.format === format ? undefined : "contradicts another `@format`";
  const kept = schema.anyOf.filter((member) => member.$convert !== "date" || member.format === format);
  for (const member of kept) if (member.anyOf) narrowDate(member, format);
  schema.anyOf = kept;
  if (kept.length > 1) return undefined;
  delete schema.anyOf;
  Object.assign(schema, { ...kept[0], ...schema });
  return undefined;
}

/** A tag on a property does not replace one on its alias: both apply. */
function add(schema: Draft, name: string, value: Json): void {
  const old = schema[name];
  if (name === "integer") {
    const whole = (type: unknown) => (type === "number" ? "integer" : type);
    if (schema.type === undefined) schema.multipleOf = 1;
    else schema.type = Array.isArray(schema.type) ? schema.type.map(whole) : whole(schema.type);
  } else if (old === undefined || old === value || name.startsWith("content")) {
    schema[name] = value;
  } else if (/min|max/i.test(name)) {
    schema[name] = (/min/i.test(name) ? Math.max : Math.min)(Number(old), Number(value));
  } else {
    schema.allOf = [...((schema.allOf as Draft[] | undefined) ?? []), { [name]: value }];
  }
}

function isEmpty(schema: Draft): boolean {
  const bound = (name: string) => Number(schema[name]);
  return (
    RANGES.some(([low, high]) => bound(low) > bound(high)) ||
    bound("exclusiveMinimum") >= bound("exclusiveMaximum") ||
    bound("exclusiveMinimum") >= bound("maximum") ||
    bound("minimum") >= bound("exclusiveMaximum")
  );
}
