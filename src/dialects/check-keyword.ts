import { isObject } from "../arguments/json.js";
import { LIST_KEYWORDS, MAP_KEYWORDS, SchemaProblem } from "./schema-node.js";

const TYPES = ["null", "boolean", "integer", "number", "string", "array", "object"];

type Shape = [keywords: readonly string[], expected: string, fits: (value: unknown) => boolean];

const isNames = (value: unknown): boolean =>
  Array.isArray(value) && value.every((name) => typeof name === "string");
const isList = (value: unknown): value is unknown[] => Array.isArray(value) && value.length > 0;

const SHAPES: readonly Shape[] = [
  [
    ["type"],
    `one or more of ${TYPES.join(", ")}`,
    (value) => (isList(value) ? value : [value]).every((type) => TYPES.includes(type as string)),
  ],
  [["required"], "a list of names", isNames],
  [["enum", ...LIST_KEYWORDS], "a list that is not empty", isList],
  [[...MAP_KEYWORDS, "dependencies"], "an object", isObject],
  [
    ["dependentRequired"],
    "lists of names",
    (value) => isObject(value) && Object.values(value).every(isNames),
  ],
  [["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"], "a number", Number.isFinite],
  [["multipleOf"], "a number above 0", (value) => typeof value === "number" && value > 0],
  [
    ["Length", "Items", "Properties", "Contains"].flatMap((size) => [`min${size}`, `max${size}`]),
    "a whole number that is not negative",
    (value) => Number.isInteger(value) && (value as number) >= 0,
  ],
  [["pattern", "format", "$ref"], "a string", (value) => typeof value === "string"],
  [["uniqueItems"], "true or false", (value) => typeof value === "boolean"],
];

const ANNOTATION_TYPES: Readonly<Record<string, string>> = {
  title: "string",
  description: "string",
  deprecated: "boolean",
  readOnly: "boolean",
  writeOnly: "boolean",
};

/** The problem of a schema that is not valid. A provider would refuse the whole request that held it. */
export function invalidSchema(pointer: string, message: string): SchemaProblem {
  return new SchemaProblem(pointer, message, "Correct the schema.");
}

/** Throws if `value` is not what JSON Schema allows for `keyword`. */
export function checkKeyword(keyword: string, value: unknown, pointer: string): void {
  const shape = SHAPES.find(([keywords]) => keywords.includes(keyword));
  if (shape && !shape[2](value)) throw invalidSchema(pointer, `\`${keyword}\` must be ${shape[1]}`);
}

/** Whether `value` is an annotation of the wrong type, which is not worth losing a tool for. */
export function isBadAnnotation(keyword: string, value: unknown): boolean {
  if (keyword === "examples") return !Array.isArray(value);
  return Object.hasOwn(ANNOTATION_TYPES, keyword) && typeof value !== ANNOTATION_TYPES[keyword];
}
