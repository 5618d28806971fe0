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

/** Tags that other generators read, and ours does not, each with what to write instead. */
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
]);

const JSDOC =
  "param arg argument returns return throws see remarks since template typeParam defaultValue inheritDoc internal";

/** The names, in lower case, that start a tag even in the middle of a line. */
export const KNOWN_TAGS: ReadonlySet<string> = new Set(
  [...CONSTRAINTS.keys(), ...ANNOTATIONS, ...FOREIGN_TAGS.keys(), "rename", ...JSDOC.split(" ")].map((name) =>
    name.toLowerCase(),
  ),
);

/** What to write in place of another generator's tag, or of a slip such as `@maxLenght` or `@minimum:`. */
export function lookalikeRemedy(name: string): string | undefined {
  const own = [...CONSTRAINTS.keys(), ...ANNOTATIONS, "rename"];
  if (own.includes(name) || name === "readonly") return undefined;
  const word = name.replace(/[:=(]$/, "");
  // A short name is too easily near one of JSDoc's or the user's own.
  const slips = [...CONSTRAINTS.keys()].filter(
    (each) => word.length > 5 && Math.abs(each.length - word.length) <= 1,
  );
  const meant = own.find((each) => each.toLowerCase() === word.toLowerCase()) ?? nearest(word, slips)[0];
  const ending = word === name ? "" : ", with a space before its value";
  return FOREIGN_TAGS.get(word) ?? (meant && `Write \`@${meant}\`${ending}.`);
}
