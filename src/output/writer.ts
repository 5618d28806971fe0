// The one way from a value to the JSON that leaves.
import { setOwn, type Json, type JsonObject } from "../json/json.js";
import { base64Of, isContent, placeholderOf, type Content } from "./content.js";
import { eachMember, isPlainObject, jsonLayoutOf, jsonOf, plainLayoutOf } from "./each-member.js";
import type { Layout, Shape } from "./layout.js";
import { WHOLE } from "./shape.js";
import { itemsOf, SCALAR_KEY, scalarOf } from "./value-kind.js";

/** Objects that refer to each other can lead through all of them, deeper than the stack allows. */
const MAX_DEPTH = 256;

/** An object that is being written, inside those that hold it. */
interface OpenObject {
  readonly value: object;
  readonly parent: OpenObject | undefined;
  readonly depth: number;
}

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
  #open: OpenObject | undefined;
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
    const parent = this.#open;
    for (let open = parent; open; open = open.parent)
      if (open.value === value) return this.write("[circular]", shape);
    if (parent?.depth === MAX_DEPTH) return this.write("[too deep]", shape);
    this.#open = { value, parent, depth: (parent?.depth ?? 0) + 1 };
    const json = this.#byKind(value, shape);
    this.#open = parent;
    return json;
  }

  #byKind(value: object, shape: Shape): Json | undefined {
    const layout = shape.layoutOf(value);
    const kind = layout.kindOf(value);
    if (kind === "bytes") return this.write(base64Of(value as Uint8Array), shape);
    if (kind === "scalar") return this.write(scalarOf(value), shape);
    // An error's message and properties often hold a query, or a request with its credentials.
    if (kind === "error") {
      this.hasErrors = true;
      return this.write({ name: "Error", message: this.#errorText(value) }, WHOLE);
    }

    const json = jsonOf(value);
    if (json !== value)
      return isPlainObject(json)
        ? this.#members(json, value, jsonLayoutOf(json, value, layout))
        : this.write(json, layout.json);
    if (kind === "list") return this.#items(value as Iterable<unknown>, layout);
    if (kind === "map") return this.#map(value as Map<unknown, unknown>, layout);
    if (kind === "promise") throw new TypeError("The result holds a promise. Await it before returning.");
    // Only the returned value itself is drained.
    if (kind === "stream") return this.write("[a stream or file that was not read]", shape);
    if (!isContent(value)) return this.#members(value, value, plainLayoutOf(value, layout));
    this.media.push(value);
    return this.write(placeholderOf(value), shape);
  }

  #members(data: object, owner: object, layout: Layout): Json | undefined {
    const scalar = layout.listed.length === 0 ? wrappedScalar(data) : undefined;
    if (scalar !== undefined) return this.write(scalar, WHOLE);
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
    // A store of its own is faster than the one that all callers of `setOwn` share.
    if (key === "__proto__") setOwn(json, key, written);
    else json[key] = written;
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

/** Mongoose's `toJSON()` wraps a decimal in an object, and so does a serializer that has taken a copy apart. */
function wrappedScalar(data: object): unknown {
  const { [SCALAR_KEY]: scalar, $numberDecimal } = data as Record<string, unknown>;
  return scalar ?? (typeof $numberDecimal === "string" ? $numberDecimal : undefined);
}

function missingTransform(key: string): Error {
  return new TypeError(
    `The \`@Transform\` on \`${key}\` could not be found, so the result was withheld. Return an instance of its class, or export the class. In a bundle, use toolcrib's plugin, or set \`serialize: instanceToPlain\`.`,
  );
}
