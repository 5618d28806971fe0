import type { Json, JsonObject } from "../json/json.js";

/** A string, which the limit may cut off, or a character that gives JSON its structure. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|[[\]{},]/g;

/** JSON text that ends on a whole item of an array. */
export interface CutJson {
  /** Valid JSON. */
  readonly text: string;
  /** The keys and indexes that lead to the array. */
  readonly path: readonly (string | number)[];
  /** How many of its items are in `text`. */
  readonly shown: number;
}

/** An array or object that is open at some point of the text. */
interface Open {
  readonly closer: "]" | "}";
  /** How many items have ended, and where the last did. */
  count: number;
  end: number;
  /** In an object, the key of the current member, as JSON. */
  key?: string | undefined;
}

/** Cuts JSON text to `limit` characters, after a whole item of the outermost array that has one by then. */
export function cutJson(text: string, limit: number): CutJson | undefined {
  const open: Open[] = [];
  for (const { 0: token, index } of text.slice(0, limit).matchAll(TOKEN)) {
    const current = open.at(-1);
    if (token === "[" || token === "{")
      open.push({ closer: token === "[" ? "]" : "}", count: 0, end: index });
    else if (token === "]" || token === "}") open.pop();
    else if (current && token !== ",") current.key ??= token;
    else if (current) {
      // The closing brackets must fit too.
      if (index + open.length > limit) break;
      Object.assign(current, { count: current.count + 1, end: index, key: undefined });
    }
  }
  const depth = open.findIndex(({ closer, count }) => closer === "]" && count > 0);
  const array = open[depth];
  if (!array) return undefined;
  const outer = open.slice(0, depth);
  return {
    text: `${text.slice(0, array.end)}]${outer
      .map(({ closer }) => closer)
      .reverse()
      .join("")}`,
    path: outer.map(({ closer, key = '""' }) => (closer === "]" ? 0 : (JSON.parse(key) as string))),
    shown: array.count,
  };
}

/** The array at a path that `cutJson` gave. */
export function arrayAt(json: Json, path: CutJson["path"]): Json[] {
  return path.reduce((value: Json, step) => (value as JsonObject)[step] as Json, json) as Json[];
}
