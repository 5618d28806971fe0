import { nearest } from "../../../src/json/spelling.js";

/** A kind of JSON value. An integer is a `number`. */
export type Kind = "string" | "number" | "boolean" | "null" | "array" | "object";

/** The tags that narrow what a schema accepts, each with the kinds of value that it is about. */
export const CONSTRAINTS: ReadonlyMap<string, readonly Kind[]> = new Map<string, Kind[]>([
  ["integer", ["number"]],
  ["minimum", ["number"]],
  ["maximum", ["number"]],
  ["exclusiveMinimum", ["number"]],
  ["exclusiveMaximum", ["number"]],
  ["multipleOf", ["number"]],
  ["minLength", ["string"]],
  ["maxLength", ["string"]],
  ["pattern", ["string"]],
  ["format", ["string", "number"]],
  ["contentMediaType", ["string"]],
  ["contentEncoding", ["string"]],
  ["minItems", ["array"]],
  ["maxItems", ["array"]],
  ["uniqueItems", ["array"]],
  ["minProperties", ["object"]],
  ["maxProperties", ["object"]],
]);

/** The tags that say something about a value of any kind. */
export const ANNOTATIONS: ReadonlySet<string> = new Set(
  "default example examples deprecated title description readOnly writeOnly".split(" "),
);

/** The tags that keep a value from the model. */
export const HIDING_TAGS: readonly string[] = ["internal", "hidden", "ignore"];

/** The tags that say who sends a parameter or a property, and under which name. */
export const BINDING_TAGS: readonly string[] = ["rename", "fromModel"];

/** Whether a tag limits what a model may send, so that it must never be passed over. */
export function isEnforced(name: string): boolean {
  return CONSTRAINTS.has(name) || HIDING_TAGS.includes(name) || name === "readOnly";
}

/** Tags of other generators that have no effect here, each with its remedy. */
const FOREIGN_TAGS: ReadonlyMap<string, string> = new Map([
  ["min", "Write `@minimum`, `@minLength` or `@minItems`."],
  ["max", "Write `@maximum`, `@maxLength` or `@maxItems`."],
  ["int", "Write `@integer`."],
  ["regex", "Write `@pattern`."],
  ["asType", "For a whole number, write `@integer`."],
  ["TJS-type", "For a whole number, write `@integer`."],
  ["TJS-format", "Write `@format`."],
  ["TJS-pattern", "Write `@pattern`."],
  ["nullable", "Add `| null` to the type."],
  ["const", "Use a literal type."],
  ["propertyNames", "Put the constraint on an alias of `string`, and use that as the key type."],
  ["additionalProperties", "Add an index signature to the type."],
  ["contains", "Check this in the method."],
  ["if", "Use a union of object types."],
  [
    "minDate",
    "JSON Schema cannot compare dates. Check this in the method, or use `@MinDate()` in a DTO class.",
  ],
  [
    "maxDate",
    "JSON Schema cannot compare dates. Check this in the method, or use `@MaxDate()` in a DTO class.",
  ],
]);

/** tsoa's tags, each with the keyword and value that it stands for. Those without one only repeat the type. */
export const TSOA_TAGS: ReadonlyMap<string, { name?: string; value?: string | true }> = new Map([
  ["isInt", { name: "integer", value: true }],
  ["isLong", { name: "integer", value: true }],
  ["isDate", { name: "format", value: "date" }],
  ["isDateTime", { name: "format", value: "date-time" }],
  ...["minDate", "maxDate"].map((name) => [name, { name }] as const),
  ...["isFloat", "isDouble", "isString", "isBoolean", "isArray"].map((name) => [name, {}] as const),
] as const);

const JSDOC =
  "param arg argument returns return throws see remarks since template typeParam defaultValue inheritDoc readonly";

/** The names, in lower case, that start a tag even in the middle of a line. */
export const KNOWN_TAGS: ReadonlySet<string> = new Set(
  [
    ...CONSTRAINTS.keys(),
    ...ANNOTATIONS,
    ...FOREIGN_TAGS.keys(),
    ...TSOA_TAGS.keys(),
    ...HIDING_TAGS,
    ...BINDING_TAGS,
    ...JSDOC.split(" "),
  ].map((name) => name.toLowerCase()),
);

/** A tag that looks like one of ours, and has no effect. */
export interface Lookalike {
  readonly remedy: string;
  /** An error if it was meant to limit what a model may send. */
  readonly severity: "error" | "warning";
}

/** Recognises another generator's tag, or a typo such as `@maxLenght` or `@minimum:`. */
export function lookalike(name: string): Lookalike | undefined {
  const own = [...CONSTRAINTS.keys(), ...ANNOTATIONS, ...HIDING_TAGS, ...BINDING_TAGS];
  if (own.includes(name) || name === "readonly") return undefined;
  const word = name.replace(/[:=(]$/, "");
  const foreign = FOREIGN_TAGS.get(word);
  if (foreign) return { remedy: foreign, severity: word === "nullable" ? "warning" : "error" };
  // Short names are not matched by spelling: too many unrelated tags are one letter away.
  const candidates = [...CONSTRAINTS.keys()].filter(
    (each) => word.length > 5 && Math.abs(each.length - word.length) <= 1,
  );
  const meant = own.find((each) => each.toLowerCase() === word.toLowerCase()) ?? nearest(word, candidates)[0];
  if (!meant) return undefined;
  const ending = word === name ? "" : ", with a space before its value";
  return { remedy: `Write \`@${meant}\`${ending}.`, severity: isEnforced(meant) ? "error" : "warning" };
}
