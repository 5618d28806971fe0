import type { Json, JsonObject } from "../json/json.js";
import { head, shorten } from "../json/shorten.js";

const NOTICE = "\n[The result was cut here";
/** A string, which the limit may cut off, or a character that gives JSON its structure. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|[[\]{},]/g;

/** JSON text that ends on a whole item of an array. */
interface CutJson {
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

/** The JSON that a text was made from, and the true length of each array in it that was not written to its end. */
export interface Lengths {
  readonly json: Json;
  readonly unwritten?: ReadonlyMap<Json[], number> | undefined;
}

/** What is known about a text that is to be cut. */
interface About {
  /** Given if the text is JSON. */
  readonly lengths?: Lengths | undefined;
  /** True if the text is not all of the result, so that its length says nothing. */
  readonly isPart?: boolean | undefined;
  /** True if it comes from a stream that was not read to its end. */
  readonly isStream?: boolean | undefined;
}

/** At most `limit` characters of a text, and a notice that says what is missing. JSON ends on a whole item. */
export function cutText(text: string, limit: number, { lengths, isPart, isStream }: About): string {
  const cut = lengths && typeof lengths.json === "object" ? cutJson(text, limit) : undefined;
  const kept = cut?.text ?? head(text, limit);
  const size = `${kept.length}${isPart ? "" : ` of ${text.length}`} characters`;
  if (isStream) return `${kept}${NOTICE}: truncated, and the stream was stopped before its end.]`;
  return `${kept}${NOTICE}: truncated to ${cut && lengths ? itemsLeft(cut, lengths) : size}.]`;
}

/** The length of a text without the notice that `cutText` gave it. */
export function keptLength(text: string): number {
  return text.lastIndexOf(NOTICE);
}

function itemsLeft({ path, shown }: CutJson, { json, unwritten }: Lengths): string {
  const array = path.reduce((value: Json, step) => (value as JsonObject)[step] as Json, json) as Json[];
  const total = unwritten?.get(array) ?? array.length;
  const items = `items${path.length > 0 ? ` of \`${shorten(path.join("."), 80)}\`` : ""}`;
  return total < Infinity
    ? `${shown} of ${total} ${items}, with ${total - shown} more left`
    : `${shown} ${items}, with more left`;
}

/** Cuts JSON text to `limit` characters, after a whole item of the outermost array that has one by then. */
function cutJson(text: string, limit: number): CutJson | undefined {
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
