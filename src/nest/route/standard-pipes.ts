// What Nest's own pipes say about the value that they take.
import {
  DefaultValuePipe,
  ParseArrayPipe,
  ParseBoolPipe,
  ParseDatePipe,
  ParseEnumPipe,
  ParseFloatPipe,
  ParseIntPipe,
  ParseUUIDPipe,
  type Type,
} from "@nestjs/common";
import type { JsonSchema } from "../../json/json.js";

/** The fields of a pipe that was given as an instance. A class has none of them. */
interface Settings {
  readonly options?: { readonly optional?: boolean; readonly default?: unknown; readonly separator?: string };
  readonly enumType?: Readonly<Record<string, string | number>>;
  readonly defaultValue?: unknown;
}

/** One property of a tool's arguments. */
export interface Property {
  readonly schema: JsonSchema;
  readonly isRequired: boolean;
}

const PARSERS: readonly (readonly [Type, (pipe: Settings) => JsonSchema])[] = [
  [ParseIntPipe, () => ({ type: "integer" })],
  [ParseFloatPipe, () => ({ type: "number" })],
  [ParseBoolPipe, () => ({ type: "boolean" })],
  [ParseUUIDPipe, () => ({ type: "string", format: "uuid" })],
  [ParseDatePipe, () => ({ type: "string" })],
  [ParseArrayPipe, () => ({ type: "array" })],
  [ParseEnumPipe, ({ enumType = {} }) => schemaOfEnum(enumType)],
];

/** A property with the type and the default that its pipes give it. What follows a custom pipe sees another value. */
export function withPipes(property: Property, pipes: readonly object[]): Property {
  let { schema, isRequired } = property;
  let hasDefault = false;
  for (const pipe of pipes) {
    const { options, defaultValue } = pipe as Settings;
    if (isA(pipe, DefaultValuePipe)) {
      [hasDefault, isRequired] = [true, false];
      if (defaultValue !== undefined)
        schema = { ...schema, default: JSON.parse(JSON.stringify(defaultValue)) };
      continue;
    }
    const keywords = PARSERS.find(([type]) => isA(pipe, type))?.[1](pipe);
    if (!keywords) break;
    schema = narrowed(schema, keywords);
    isRequired = !hasDefault && !options?.optional && !options?.default;
  }
  return { schema, isRequired };
}

/** How a `ParseArrayPipe` among these splits a text, if there is one. */
export function splitterOf(pipes: readonly object[]): ((sent: unknown) => unknown) | undefined {
  const pipe = pipes.find((each) => isA(each, ParseArrayPipe)) as Settings | undefined;
  return pipe && ((sent) => (typeof sent === "string" ? sent.split(pipe.options?.separator || ",") : sent));
}

function isA(pipe: object, type: Type): boolean {
  return pipe === type || (typeof pipe === "function" ? pipe.prototype : pipe) instanceof type;
}

/** A parameter may be declared as the text that its pipe takes, as in `@Param("id", ParseIntPipe) id: string`. */
function narrowed(schema: JsonSchema, keywords: JsonSchema): JsonSchema {
  if (schema.type === "integer" && keywords.type === "number") return schema;
  if (keywords.enum && schema.enum) return schema;
  const items = keywords.type === "array" && !schema.$ref && !schema.anyOf && { items: {} };
  return { ...items, ...schema, ...keywords };
}

/** A numeric enum also maps each value back to its name. */
function schemaOfEnum(members: Readonly<Record<string, string | number>>): JsonSchema {
  const values = Object.entries(members)
    .filter(([key, value]) => typeof value !== "string" || members[value] !== Number(key))
    .map(([, value]) => value);
  const types = [...new Set(values.map((value) => typeof value))];
  return { type: types.length === 1 ? types[0] : types, enum: values };
}
