import { equalJson, type JsonSchema } from "../../src/json/json.js";

/** Whether a change lets fewer values through, or more, or some of each, or whether that is not known. */
export type Effect = "narrows" | "widens" | "both" | "unknown";

/** A change of one keyword, in words that follow the name of its subject. */
export type LimitChange = readonly [effect: Effect, words: string];

/** For each kind of value, its lower and upper bounds. */
const BOUNDS: Record<string, readonly [string, string]> = {
  number: ["minimum", "maximum"],
  string: ["minLength", "maxLength"],
  array: ["minItems", "maxItems"],
  object: ["minProperties", "maxProperties"],
};
/** The other keywords that each add one check. */
const CHECKS: Record<string, readonly string[]> = {
  number: ["integer", "multipleOf", "format"],
  string: ["pattern", "format", "contentEncoding"],
  array: ["uniqueItems"],
};
const EXCLUSIVE: Record<string, string> = { minimum: "exclusiveMinimum", maximum: "exclusiveMaximum" };

/** The keywords that `compareLimits` reads. */
export const LIMITS = new Set([BOUNDS, CHECKS, EXCLUSIVE].flatMap((table) => Object.values(table).flat()));

/** The changes in the bounds, patterns and formats for values of one kind. */
export function compareLimits(kind: string, before: JsonSchema, after: JsonSchema): LimitChange[] {
  const bounds = (BOUNDS[kind] ?? []).flatMap((keyword, side): LimitChange[] => {
    const [old, now] = [before, after].map((schema) => boundOf(schema, keyword, side === 0 ? 1 : -1)) as [
      Bound,
      Bound,
    ];
    const tighter =
      old.tightness === now.tightness ? now.isExclusive - old.isExclusive : now.tightness - old.tightness;
    return tighter === 0 ? [] : [[tighter > 0 ? "narrows" : "widens", inWords(old.text, now.text)]];
  });
  const checks = (CHECKS[kind] ?? []).flatMap((keyword): LimitChange[] => {
    const [old, now] = [before[keyword] || undefined, after[keyword] || undefined];
    if (equalJson(old, now)) return [];
    if (keyword === "integer")
      return [now ? ["narrows", "is now an integer"] : ["widens", "may now be a fraction"]];
    const [from, to] = [old, now].map((value) => value && `${keyword} ${JSON.stringify(value)}`);
    return [[effectOf(old, now), inWords(from as string | undefined, to as string | undefined)]];
  });
  return [...bounds, ...checks];
}

interface Bound {
  /** Higher where fewer values pass. */
  readonly tightness: number;
  readonly isExclusive: number;
  readonly text?: string;
}

function boundOf(schema: JsonSchema, keyword: string, sign: number): Bound {
  // No count is below zero.
  let bound: Bound = { tightness: sign > 0 && keyword !== "minimum" ? 0 : -Infinity, isExclusive: 0 };
  for (const [isExclusive, key = ""] of [keyword, EXCLUSIVE[keyword]].entries()) {
    const value = schema[key];
    if (typeof value === "number" && value * sign >= bound.tightness)
      bound = { tightness: value * sign, isExclusive, text: `${key} ${value}` };
  }
  return bound;
}

function effectOf(old: unknown, now: unknown): Effect {
  if (old === undefined || now === undefined) return old === undefined ? "narrows" : "widens";
  if (typeof old !== "number" || typeof now !== "number") return "unknown";
  return Number.isInteger(old / now) ? "widens" : Number.isInteger(now / old) ? "narrows" : "both";
}

function inWords(old: string | undefined, now: string | undefined): string {
  return old && now ? `had ${old}, and now has ${now}` : now ? `now has ${now}` : `no longer has ${old}`;
}
