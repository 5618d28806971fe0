// The other things that a misfit could stand for. Whether one of them fits is for the repairer to find out.
import { denotes, exactNumber, isOnlyNear, NUMBER } from "../../json/exact-number.js";
import type { Repair } from "../issue.js";
import { isObject } from "../../json/json.js";
import { isConstraining } from "./key-spellings.js";
import { parseLenient } from "../parse/lenient-json.js";
import type { Outcome } from "./outcome.js";
import { preview } from "../../json/describe-value.js";
import { Refusal } from "../refusal.js";
import { declared, itemSchema, kindOf, type Schema } from "../../schema/schema-object.js";
import type { SchemaGraph } from "../../schema/schema-graph.js";
import { fold } from "../../json/spelling.js";

const WRAPPER_KEYS = ["arguments", "input", "parameters", "properties"];
const ONLY_A_NUMBER = /* @__PURE__ */ new RegExp(`^${NUMBER.source}$`);
/** Text that may be a list, or no value at all, as well as one item. */
const NOT_ONE_ITEM = /[,;|\n\r\t，、]|^\s*(?:[[{]|```|(?:null|none|undefined)?$)/i;
/** Text that sets out to be an array or an object, perhaps fenced or encoded once more. */
const LOOKS_ENCODED = /^\s*(?:"\s*)?(?:[[{]|```)/;

export function reading(kind: Repair["kind"], message: string, value: unknown): Outcome {
  return { value, notes: [{ kind, message }] };
}

/** The value as another scalar, or with another spelling. `isPlain` says whether a number came as bare digits. */
export function scalarReadings(
  graph: SchemaGraph,
  schema: Schema,
  value: unknown,
  isPlain: (whole: number) => boolean,
): Outcome[] {
  const read = (kind: Repair["kind"], other: unknown): Outcome =>
    reading(kind, `read ${preview(value)} as ${preview(other)}`, other);
  // A value of a kind that the schema takes broke a constraint, and another type would only dodge it.
  const mayRetype = !graph.takes(schema, kindOf(value));
  if (typeof value === "number") {
    // The version 3.0 is not "3".
    return mayRetype && Number.isSafeInteger(value) && isPlain(value)
      ? [read("scalar-type", String(value))]
      : [];
  }
  if (typeof value !== "string") return [];
  const scalar = mayRetype ? scalarIn(value) : undefined;
  const readings = graph.spellings(schema, value).map((spelling) => read("enum-spelling", spelling));
  return scalar === undefined ? readings : [...readings, read("scalar-type", scalar)];
}

function scalarIn(text: string): number | boolean | null | undefined {
  if (/^(?:true|false)$/i.test(text)) return text.length === 4;
  if (text === "null") return null;
  const value = ONLY_A_NUMBER.test(text) ? exactNumber(text) : undefined;
  if (value === undefined || !Number.isInteger(value)) return value;
  // "1e-999" is not 0.
  return denotes(text, value) && !isOnlyNear(text, value) ? value : undefined;
}

/** The array or object that a string holds, however often it was encoded. */
export function decode(text: string, maxDepth: number, onRounded?: () => void): object | Refusal | undefined {
  let value: unknown = text;
  while (typeof value === "string" && LOOKS_ENCODED.test(value.replace(/^\s*"(?:\\*")+/, '"'))) {
    const parsed = parseLenient(value, maxDepth);
    if (parsed instanceof Refusal) return parsed;
    if (parsed.isRounded) onRounded?.();
    value = parsed.value;
  }
  return typeof value === "object" && value !== null ? value : undefined;
}

/** Whether the value could only be meant as the single item of an array. */
export function isLoneItem(graph: SchemaGraph, schema: Schema, value: unknown): boolean {
  if (value === null || !graph.takes(schema, "array")) return false;
  const items = graph.reachable(schema).flatMap((node) => itemSchema(node, 0) ?? []);
  if (Array.isArray(value)) {
    const oneLevelShort = (item: Schema): boolean =>
      graph.takes(item, "array") && !graph.takes(item, kindOf(value[0]));
    // An element that may be a row by itself gives a second reading, even if that one cannot be repaired.
    const mayBeRow = (element: unknown): boolean => typeof element === "string" && NOT_ONE_ITEM.test(element);
    return value.length > 0 && items.some(oneLevelShort) && !value.some(mayBeRow);
  }
  if (graph.takes(schema, kindOf(value))) return false;
  if (isObject(value)) return Object.keys(value).length > 0;
  return (
    typeof value !== "string" ||
    !NOT_ONE_ITEM.test(value) ||
    items.some((item) => graph.literals(item).includes(value))
  );
}

/** The only key of the value, if it can only be a wrapper around what the schema describes. */
export function wrapperKey(
  graph: SchemaGraph,
  schema: Schema,
  value: unknown,
  soleName?: string,
): string | undefined {
  if (!isObject(value) || !graph.takes(schema, "object")) return undefined;
  const [key, second] = Object.keys(value);
  if (key === undefined || second !== undefined || !(WRAPPER_KEYS.includes(key) || key === soleName))
    return undefined;
  const inner = value[key];
  if (!isObject(inner) && typeof inner !== "string") return undefined;
  const ownMeanings = graph
    .reachable(schema)
    .flatMap((node) => [
      ...graph.propertySchemas(node, key),
      ...Object.entries(node.properties ?? {}).flatMap(([name, property]) =>
        fold(name) === fold(key) ? [property] : [],
      ),
    ]);
  const couldBeMeant = (property: Schema): boolean =>
    isConstraining(property) &&
    (typeof inner === "string" || graph.takes(property, "object") || graph.takes(property, "array"));
  const isDeclaredAsAnything = graph.reachable(schema).some((node) => {
    const own = declared(node, key);
    return own !== undefined && own !== false && !isConstraining(own);
  });
  return isDeclaredAsAnything || ownMeanings.some(couldBeMeant) ? undefined : key;
}
