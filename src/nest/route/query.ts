// A query has no one way to spell a list or an object, so each is written as the route will read it.
import { isObject } from "../../json/json.js";
import { asText, UnsendableValue, urlText } from "./url-text.js";

/** The parsers of Express drop the parameters after these. */
const MAX_PAIRS = 1000;

/** One value for a query. */
export interface QueryValue {
  readonly name: string;
  readonly value: unknown;
  /** The route's own code that reads its text: a `@Transform`, or the split of a `ParseArrayPipe`. */
  readonly decode?: ((sent: unknown) => unknown) | undefined;
}

type Pair = readonly [name: string, text: string];

/** The query string, with its `?`. `nests` tells whether the application reads `a[b]=c` as an object. */
export function queryString(values: readonly QueryValue[], nests: () => boolean): string {
  const parts: string[] = [];
  for (const each of values) {
    const pairs = pairsOf(each, nests);
    if (parts.length + pairs.length > MAX_PAIRS)
      throw new UnsendableValue(
        each.name,
        `makes more than ${MAX_PAIRS} query parameters; send less at a time`,
      );
    parts.push(...pairs.map(([name, text]) => `${urlText(each.name, name)}=${urlText(each.name, text)}`));
  }
  return parts.length > 0 ? `?${parts.join("&")}` : "";
}

function pairsOf({ name, value, decode }: QueryValue, nests: () => boolean): Pair[] {
  if (value === undefined || value === null) return [];
  if (typeof value !== "object") return [[name, asText(value)]];
  const spelling = decode && spellingsOf(value).find((sent) => givesBack(decode, sent, value));
  if (spelling !== undefined) return [spelling].flat().map((text) => [name, text]);
  // Left out, it would mean "any" where the model said "none".
  if (Array.isArray(value) && value.length === 0)
    throw new UnsendableValue(name, "cannot be an empty list; give an item, or leave it out");
  if (decode && isFlatList(value) && value.some((item) => [attempt(decode, asText(item))].flat().length > 1))
    throw new UnsendableValue(name, "has an item that would be split in two; send its parts as items");
  if (nests()) return bracketed(name, value);
  if (!isFlatList(value)) return [[name, asText(value)]];
  return value.map((item) => [name, asText(item)]);
}

/** What a handler may get for a value: a repeated parameter, a list with commas, or JSON. */
function spellingsOf(value: object): (string | string[])[] {
  const texts = isFlatList(value) ? value.map(asText) : [];
  return [
    ...(texts.length > 1 ? [texts] : []),
    ...(texts.length > 0 ? [texts.join(",")] : []),
    asText(value),
  ];
}

/** Whether the route's code makes an object of `sent` if `value` is one, or else a list of the same length. */
function givesBack(decode: (sent: unknown) => unknown, sent: string | string[], value: object): boolean {
  const made = attempt(decode, sent);
  if (!Array.isArray(value)) return isObject(made);
  // Code that only wraps or splits text makes a list of the JSON too.
  const [first] = [made].flat();
  const keptBrackets = sent === asText(value) && typeof first === "string" && first.startsWith("[");
  return Array.isArray(made) && made.length === value.length && !keptBrackets;
}

function attempt(decode: (sent: unknown) => unknown, sent: unknown): unknown {
  try {
    return decode(sent);
  } catch {
    return undefined;
  }
}

function bracketed(name: string, value: unknown): Pair[] {
  if (value === null) return [];
  if (typeof value !== "object") return [[name, asText(value)]];
  if (isFlatList(value)) return value.map((item) => [`${name}[]`, asText(item)]);
  return Object.entries(value).flatMap(([key, member]) => {
    if (/[[\]]/.test(key)) throw new UnsendableValue(name, "cannot have a key with a bracket in it");
    return bracketed(`${name}[${key}]`, member);
  });
}

function isFlatList(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.every((item) => typeof item !== "object");
}
