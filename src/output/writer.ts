// The one way from a value to the JSON that leaves.
import { setOwn, type Json, type JsonObject } from "../json/json.js";
import { base64Of, isContent, placeholderOf, type Content } from "../call/content.js";
import { eachMember, isPlainObject, jsonLayoutOf } from "./each-member.js";
import type { Layout, Shape } from "./layout.js";
import { digitsOf } from "./orm-values.js";
import { WHOLE } from "./shape.js";
import { streamKindOf } from "./stream-kind.js";
import { isList, itemsOf, SCALAR_KEY, tagOf } from "./value-kind.js";

/** Objects that refer to each other can lead through all of them, deeper than the stack allows. */
const MAX_DEPTH = 256;

/** Writes values along their shapes, and stops once it has written more than its budget of characters. */
export class Writer {
  /** The images, audio and documents that were met. The JSON has a placeholder for each. */
  readonly media: Content[] = [];
  /** Set once something was left unwritten: the true length of each array that is short. */
  unwritten: Map<Json[], number> | undefined;
  /** Whether an error was met. */
  hasErrors = false;
  /** An upper bound, which is cheap to keep: it counts each number as one character, and no escapes. */
  #remaining: number;
  readonly #ancestors: object[] = [];
  readonly #errorText: (error: unknown) => string;

  /** `errorText` gives what may be shown of an error. */
  constructor(budget: number, errorText: (error: unknown) => string) {
    this.#remaining = budget;
    this.#errorText = errorText;
  }

  /** The JSON form of a value. Unlike `JSON.stringify` it keeps a `bigint`, `NaN`, a `Map`, a `Set` and bytes. */
  write(value: unknown, shape: Shape): Json | undefined {
    switch (typeof value) {
      case "string":
        this.#remaining -= value.length + 2;
        return value;
      case "number":
      case "boolean":
        this.#remaining--;
        return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
      case "bigint":
        return this.write(String(value), shape);
      case "object":
        return value && this.#object(value, shape);
      default:
        return undefined;
    }
  }

  #object(value: object, shape: Shape): Json | undefined {
    const ancestors = this.#ancestors;
    if (ancestors.includes(value)) return this.write("[circular]", shape);
    if (ancestors.length === MAX_DEPTH) return this.write("[too deep]", shape);
    ancestors.push(value);
    const json = this.#byKind(value, shape);
    ancestors.pop();
    return json;
  }

  #byKind(value: object, shape: Shape): Json | undefined {
    const tag = Array.isArray(value)
      ? "Array"
      : Symbol.toStringTag in value || !isPlainObject(value)
        ? tagOf(value)
        : "Object";
    const scalar = this.#scalar(value as Record<string, unknown>, tag);
    if (scalar !== undefined) return this.write(scalar, shape);
    // An error's message and properties often hold a query, or a request with its credentials.
    if (tag === "Error" || value instanceof Error) {
      this.hasErrors = true;
      return this.write({ name: "Error", message: this.#errorText(value) }, WHOLE);
    }

    const layout = shape.layoutOf(value);
    const { toJSON } = value as { toJSON?: unknown };
    const json: unknown = typeof toJSON === "function" ? toJSON.call(value) : value;
    if (json !== value) {
      if (!isPlainObject(json) || "$numberDecimal" in json) return this.write(json, layout.json);
      return this.#members(json, value, jsonLayoutOf(json, value, layout));
    }
    if (tag === "Promise") throw new TypeError("The result holds a promise. Await it before returning.");
    if (tag === "Map") return this.#map(value as Map<unknown, unknown>, layout);
    if (isList(tag)) return this.#items(value as Iterable<unknown>, layout);
    // Only the returned value itself is drained.
    if (streamKindOf(value)) return this.write("[a stream or file that was not read]", shape);
    return this.#members(value, value, layout);
  }

  /** The primitive that an object stands for, if it does. */
  #scalar(value: Record<string, unknown>, tag: string): unknown {
    if (isContent(value)) {
      this.media.push(value);
      return placeholderOf(value);
    }
    if (tag === "Uint8Array" || tag === "ArrayBuffer") return base64Of(value as unknown as Uint8Array);
    if (tag === "RegExp" || tag === "URLSearchParams") return String(value);
    if (tag === "String" || tag === "Number" || tag === "Boolean") return value.valueOf();
    // The last is what Mongoose's `toJSON()` makes of a decimal.
    return (
      value[SCALAR_KEY] ??
      digitsOf(value) ??
      (typeof value.$numberDecimal === "string" ? value.$numberDecimal : undefined)
    );
  }

  #members(data: object, owner: object, layout: Layout): JsonObject {
    const json: JsonObject = {};
    this.#remaining--;
    eachMember(data, owner, layout, (key, value, shape, member) => {
      if (member?.isGrouped || value === undefined) return true;
      if (member?.transform === null) throw missingTransform(key);
      return this.#set(json, member?.name ?? key, value, shape);
    });
    return json;
  }

  #set(json: JsonObject, key: string, value: unknown, shape: Shape): boolean {
    if (this.#isSpent()) return false;
    const written = this.write(value, shape);
    if (written === undefined) return true;
    this.#remaining -= key.length + 4;
    setOwn(json, key, written);
    return true;
  }

  #items(items: Iterable<unknown>, layout: Layout): Json[] {
    const json: Json[] = [];
    this.#remaining--;
    for (const item of itemsOf(items)) {
      if (this.#isSpent()) {
        const { length, size } = items as { length?: number; size?: number };
        this.unwritten?.set(json, length ?? size ?? Infinity);
        break;
      }
      this.#remaining--;
      json.push(this.write(item, layout.itemAt(json.length)) ?? null);
    }
    return json;
  }

  /** An object, or a list of pairs if a key is no string. */
  #map(map: Map<unknown, unknown>, layout: Layout): Json {
    for (const key of map.keys()) if (typeof key !== "string") return this.#items(map, layout);
    const json: JsonObject = {};
    for (const [key, value] of map as Map<string, unknown>) {
      const shape = layout.entryAt(key);
      if (shape && !this.#set(json, key, value, shape)) break;
    }
    return json;
  }

  /** Asked before each further value. */
  #isSpent(): boolean {
    if (this.#remaining < 0) this.unwritten ??= new Map();
    return this.#remaining < 0;
  }
}

/** The JSON form of a value that is no result, such as a tool's converted arguments. Nothing is hidden or cut. */
export function jsonFormOf(value: unknown): Json | undefined {
  return new Writer(Infinity, String).write(value, WHOLE);
}

function missingTransform(key: string): Error {
  return new TypeError(
    `The \`@Transform\` on \`${key}\` could not be found, so the result was withheld. Return an instance of its class, or export the class. In a bundle, use toolcrib's plugin, or set \`serialize: instanceToPlain\`.`,
  );
}
