import type { HidePlan } from "../arguments/hide-plan.js";
import { isContent } from "./content.js";
import { tagOf } from "./streams.js";
import { activeRules, classPrototypes, type ActiveRule } from "./hide-union.js";

/** Built-in objects that keep their state in internal slots, and hold no other objects. */
const OPAQUE = /^(?:Date|RegExp|URL|URLSearchParams|ArrayBuffer|Blob|File|String|Number|Boolean)$/;

/** TypeORM keeps a lazy relation `author` in `__author__`, `__has_author__` and `__promise_author__`. */
const LAZY_RELATION = /^__(?:has_|promise_)?(.+)__$/;

/** Applies the rules with these indexes to a value. */
type Apply = (value: unknown, indexes: readonly number[]) => unknown;

/**
 * A copy of `result` without the members that `plan` hides. The original is never changed, and parts that hide
 * nothing are shared with it. A copied instance keeps its class. Its methods and getters run on the original, so
 * they can use hidden members and `#private` fields.
 */
export function hideMembers(plan: HidePlan, result: unknown): unknown {
  // Each object is copied once for each set of rules, so that cycles end.
  const copies = new Map<object, Map<string, object>>();

  const apply: Apply = (value, indexes) => {
    if (typeof value !== "object" || value === null || indexes.length === 0) return value;
    const tag = tagOf(value);
    if (OPAQUE.test(tag) || ArrayBuffer.isView(value) || isContent(value)) return value;
    if (tag === "Promise") return whenResolved(value as Promise<unknown>, (each) => apply(each, indexes));

    const known = copies.get(value) ?? new Map<string, object>();
    const key = indexes.join();
    const done = known.get(key);
    if (done) return done;
    const rules = activeRules(plan, indexes, value);
    const itemRules = distinct(rules.map(({ rule }) => rule.items));
    const applyToItem = (item: unknown) => apply(item, itemRules);
    if (/(?<!Async)Generator$|Iterator$/.test(tag)) return mapped(value as Iterable<unknown>, applyToItem);

    const copy = emptyLike(value, tag);
    copies.set(value, known.set(key, copy));
    if (copy instanceof Set) for (const item of value as Set<unknown>) copy.add(applyToItem(item));
    if (copy instanceof Map) {
      for (const entry of value as Map<unknown, unknown>)
        copy.set(...(applyToItem(entry) as [unknown, unknown]));
    }
    const isCollection = Array.isArray(copy) || copy instanceof Set || copy instanceof Map;
    Reflect.setPrototypeOf(copy, Reflect.getPrototypeOf(value));
    // A collection's methods must see the copied items, so they are not forwarded to the original.
    const owners = isCollection ? [value] : [value, ...classPrototypes(value)];
    copyMembers(value, copy, owners, rules, apply);

    const { toJSON } = value as { toJSON?: unknown };
    if (typeof toJSON === "function") {
      // A union's own rule is skipped: its members are among `rules` already.
      const own = rules.filter(({ rule }) => isCollection || !rule.anyOf);
      const jsonRules = distinct(own.flatMap(({ rule }) => rule.toJSON ?? plan.indexOf(rule)));
      const hiddenJson = (...args: unknown[]) => {
        const json: unknown = toJSON.apply(value, args);
        return json === value ? copy : apply(json, jsonRules);
      };
      Object.defineProperty(copy, "toJSON", { value: hiddenJson, configurable: true, writable: true });
    }
    return copy;
  };

  return apply(result, [0]);
}

/** Defines on `copy` the members that `original` has from `owners`: itself, and then its prototypes. */
function copyMembers(
  original: object,
  copy: object,
  owners: object[],
  rules: ActiveRule[],
  apply: Apply,
): void {
  const isArray = Array.isArray(original);
  for (const owner of owners) {
    for (const key of Reflect.ownKeys(owner)) {
      const member = Reflect.getOwnPropertyDescriptor(owner, key);
      const isInherited = owner !== original;
      if (!member || Object.hasOwn(copy, key) || (isInherited && key === "constructor")) continue;
      const isData = member.enumerable === true && !isInherited;
      const { omitted, hidden, exposed, indexes } = treatmentOf(key, rules, isArray, isData);
      const common = { configurable: true, enumerable: (isData || exposed) && !hidden };
      const define = (value: unknown) =>
        Object.defineProperty(copy, key, { ...common, writable: true, value });
      if (isInherited && typeof member.value === "function") define(member.value.bind(original));
      else if (omitted) {
        // Serializers such as class-transformer read members by name, so an inherited getter is masked as well.
        if (key in copy) Object.defineProperty(copy, key, { configurable: true, value: undefined });
      } else if ("value" in member) define(apply(member.value, indexes));
      else
        Object.defineProperty(copy, key, {
          ...common,
          get: () => apply(Reflect.get(original, key), indexes),
        });
    }
  }
}

/** What the rules say about one member, and the indexes of the rules for its value. `isData` is true if JSON has it. */
function treatmentOf(key: string | symbol, all: ActiveRule[], isArray: boolean, isData: boolean) {
  if (typeof key === "symbol") return { omitted: false, hidden: false, exposed: false, indexes: [] };
  const names = [key, key.replace(LAZY_RELATION, "$1")];
  const isIn = (list: readonly string[] | undefined) => names.some((name) => list?.includes(name));
  const rules = all.filter(({ except }) => !except?.has(key)).map(({ rule }) => rule);
  const isItem = isArray && /^\d+$/.test(key);
  const indexes = rules.map(({ properties = {}, items, values }) => {
    const declared = names.find((name) => Object.hasOwn(properties, name));
    if (declared !== undefined) return properties[declared];
    return isItem ? items : isData ? values : undefined;
  });
  return {
    omitted: rules.some(({ omit }) => isIn(omit)),
    hidden: !isItem && rules.some(({ hide, only }) => isIn(hide) || (only && !isIn(only))),
    exposed: rules.some(({ expose }) => expose?.includes(key)),
    indexes: distinct(indexes),
  };
}

function emptyLike(value: object, tag: string): object {
  if (Array.isArray(value)) return new Array<unknown>(value.length);
  if (tag === "Map") return new Map();
  if (tag === "Set") return new Set();
  if (tag !== "Error") return {};
  const error = new Error();
  delete error.stack;
  return error;
}

function whenResolved(promise: Promise<unknown>, map: (value: unknown) => unknown): Promise<unknown> {
  const derived = promise.then(map);
  // Nobody may await the copy, and its rejection must not end the process.
  derived.catch(() => {});
  return derived;
}

function* mapped(items: Iterable<unknown>, map: (item: unknown) => unknown): Generator<unknown> {
  for (const item of items) yield map(item);
}

function distinct(indexes: (number | null | undefined)[]): number[] {
  return [...new Set(indexes)].filter((index) => typeof index === "number").sort((a, b) => a - b);
}
