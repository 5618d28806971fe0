// `serialize`, `toText`, a display and middleware are handed values, not JSON, and may put them in any other form.
import { isContent } from "./content.js";
import { cached } from "../json/cached.js";
import { setOwn } from "../json/json.js";
import { eachMember, isPlainObject, jsonLayoutOf, jsonOf, plainLayoutOf } from "./each-member.js";
import type { Layout, Shape } from "./layout.js";
import { arrayLike, define, forwarded, instanceLike } from "./stand-in.js";
import { itemsOf, SCALAR_KEY, scalarOf, tagOf } from "./value-kind.js";

type Members = Record<string, unknown>;

/** Built-in objects that serializers know. */
const OPAQUE = /^(?:Date|RegExp|URL|URLSearchParams|String|Number|Boolean)$/;

/**
 * A copy of a value in which only what may leave is enumerable, already transformed. An instance keeps its class,
 * and its methods and getters run on the original. A copy for `serialize` is given `errorText`. In it, a
 * hidden member cannot be read by name either, nor the message of an error.
 */
export function visibleCopy(
  root: unknown,
  rootShape: Shape,
  errorText?: (error: unknown) => string,
): unknown {
  const isSealed = errorText !== undefined;
  const copies = new Map<Shape, Map<object, unknown>>();
  // Copies are filled in one after another, so that a large graph needs no deep stack.
  const unfilled: (() => void)[] = [];

  /** `instance` is the object that `value` stands for in what an outer `toJSON()` gave. */
  function copyOf(value: unknown, shape: Shape, instance?: unknown): unknown {
    if (typeof value !== "object" || value === null) return value;
    if (ArrayBuffer.isView(value) || isContent(value)) return value;
    const original = typeof instance === "object" && instance !== null ? instance : value;
    return cached(
      cached(copies, shape, () => new Map()),
      value,
      () => emptyCopy(value, shape.layoutOf(value), original),
    );
  }

  function later<T extends object>(copy: T, fill: (copy: T) => void): T {
    unfilled.push(() => fill(copy));
    return copy;
  }

  function emptyCopy(value: object, layout: Layout, original: object): unknown {
    const kind = layout.kindOf(value);
    if (kind === "bytes" || kind === "promise" || kind === "stream" || OPAQUE.test(tagOf(value)))
      return value;
    if (kind === "error") return withOtherMembers(errorLike(value, errorText), value, layout, isSealed);
    const json = kind === "scalar" ? scalarOf(value) : jsonOf(value);
    if (typeof json !== "object" || json === null) {
      // instanceToPlain would take a decimal or an ObjectId apart.
      if (!isSealed || json === null) return value;
      return Object.assign(withOtherMembers(instanceLike(value), value, layout, true), {
        [SCALAR_KEY]: json,
      });
    }
    if (json !== value && !isPlainObject(json))
      return copyOf(json, layout.json, Array.isArray(json) ? value : json);
    if (json === value && kind === "map")
      return later(new Map(), (copy) => fillMap(copy, json as Map<unknown, unknown>, layout));
    if (json === value && kind === "list") {
      const items = (): unknown[] =>
        Array.from(itemsOf(json as Iterable<unknown>), (item, at) =>
          copyOf(item, layout.itemAt(at), original !== json && Reflect.get(original, at)),
        );
      if (tagOf(json) === "Set") return later(new Set(), (copy) => items().forEach((item) => copy.add(item)));
      return later(arrayLike(original), (copy) => items().forEach((item) => copy.push(item)));
    }
    const own = json === value ? plainLayoutOf(value, layout) : jsonLayoutOf(json, value, layout);
    return later(instanceLike(original), (copy) => {
      eachMember(json, value, own, (key, item, shape, member) => {
        // Only class-transformer, in a `serialize`, can still run a transform that was not found.
        if (member?.transform === null && !isSealed) return true;
        const isInside =
          original !== json && typeof item === "object" && !member?.transform && !member?.isLazy;
        const itemCopy = copyOf(item, shape, isInside && Reflect.get(original, key));
        // The class that the copy names renames what it exposes.
        define(copy, member?.isExposed ? key : (member?.name ?? key), itemCopy, !member?.isGrouped);
        return true;
      });
      if ("toJSON" in original) define(copy, "toJSON", () => plainForm(copy, own), false);
      withOtherMembers(copy, original, own, isSealed);
    });
  }

  function fillMap(copy: Map<unknown, unknown>, map: Map<unknown, unknown>, layout: Layout): void {
    for (const entry of map) {
      const pair = layout.items.layoutOf(entry);
      const shape = typeof entry[0] === "string" ? layout.entryAt(entry[0]) : pair.itemAt(1);
      if (shape) copy.set(copyOf(entry[0], pair.itemAt(0)), copyOf(entry[1], shape));
    }
  }

  const copy = copyOf(root, rootShape);
  for (let fill = unfilled.pop(); fill; fill = unfilled.pop()) fill();
  return copy;
}

/** Makes the members that do not leave readable, though not enumerable, and masks those that must not be read. */
function withOtherMembers(copy: Members, original: object, layout: Layout, isSealed: boolean): Members {
  const isMissing = (key: string): boolean => key in original && !Object.hasOwn(copy, key);
  // class-transformer reads what is exposed by name.
  const masked = [...(layout.decorators?.exposed.keys() ?? [])];
  if (isSealed) for (const [key, member] of layout.members) if (!member) masked.push(key);
  for (const key of masked.filter(isMissing)) define(copy, key, undefined, false);
  for (const key of Object.getOwnPropertyNames(original).filter(isMissing))
    if (key !== "constructor") Object.defineProperty(copy, key, { ...forwarded(key), configurable: true });
  return copy;
}

/** An error that shows a serializer what the writer would show. */
function errorLike(error: object, errorText?: (error: unknown) => string): Members {
  const copy = instanceLike(error);
  if (errorText) {
    define(copy, "name", "Error", true);
    Object.defineProperty(copy, "message", { enumerable: true, get: () => errorText(error) });
  }
  define(copy, "toJSON", () => ({ ...copy }), false);
  return copy;
}

function plainForm(copy: Members, { decorators }: Layout): Members {
  const plain: Members = {};
  for (const [key, value] of Object.entries(copy)) setOwn(plain, decorators?.exposed.get(key) ?? key, value);
  return plain;
}
