import type { Path } from "../arguments/issue.js";
import { Refusal } from "../arguments/refusal.js";
import { isObject, setOwn } from "../json/json.js";
import type { FoundDto } from "./find-dtos.js";
import type { Transformer } from "./plan.js";
import { spellForTransforms } from "./transform-input.js";

/** class-transformer takes quadratic time in the keys of an object, and `@ArrayUnique` in the items of a list. */
export const MAX_ENTRIES = 10_000;

/** The changes that must be undone once class-transformer has run. */
export interface Rewrites {
  /** The records that it was given as lists. */
  readonly listed: ReadonlySet<object>;
  /** What each record held under the key `constructor`, which it would take for the record's class. */
  readonly constructorKeys: ReadonlyMap<object, unknown>;
}

/**
 * Rewrites the JSON of each DTO, in place, as class-transformer expects it. Throws a `Refusal` for a value that class-transformer cannot take.
 */
export function prepareInput(
  dtos: ReadonlyMap<object, FoundDto>,
  transformer: Transformer | undefined,
): Rewrites {
  const listed = new Set<object>();
  const constructorKeys = new Map<object, unknown>();

  /** `@Type` makes one instance of an object, but one for each item of a list. */
  function asLists(value: unknown, depth: number): unknown {
    if (Array.isArray(value)) return value.map((item) => asLists(item, depth));
    if (!isObject(value) || depth === 0) return value;
    listed.add(value);
    return Object.values(value).map((member) => asLists(member, depth - 1));
  }

  /** Visits all that is in one DTO, down to the next ones. */
  function prepareData(value: unknown, path: Path): void {
    if (typeof value !== "object" || value === null) return;
    const entries: [string | number, unknown][] = Array.isArray(value)
      ? [...value.entries()]
      : Object.entries(value);
    if (transformer && !Array.isArray(value) && entries.length > MAX_ENTRIES)
      throw new Refusal(`expected at most ${MAX_ENTRIES} properties; got ${entries.length}`, path);
    if (Object.hasOwn(value, "constructor")) constructorKeys.set(value, value.constructor);
    Reflect.deleteProperty(value, "constructor");
    for (const [key, member] of entries) {
      if (typeof member === "object" && !dtos.has(member as object)) prepareData(member, [...path, key]);
    }
  }

  for (const [found, dto] of dtos) {
    const object = found as Record<string, unknown>;
    const { asText = [], exposedAs = {}, records = {} } = dto.plan;
    prepareData(object, dto.path);
    for (const [key, depth] of Object.entries(records)) {
      if (Object.hasOwn(object, key)) object[key] = asLists(object[key], depth);
    }
    for (const key of asText) {
      if (object[key] != null && typeof object[key] !== "string") object[key] = JSON.stringify(object[key]);
    }
    const moved = Object.entries(exposedAs)
      .filter(([key]) => Object.hasOwn(object, key))
      .map(([key, name]) => ({ key, name, value: object[key] }));
    for (const { key } of moved) delete object[key];
    for (const { name, value } of moved) setOwn(object, name, value);
    if (transformer) spellForTransforms(object, dto, transformer);
  }
  return { listed, constructorKeys };
}
