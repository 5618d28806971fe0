import { setOwn } from "../../json/json.js";
import { hasToJson } from "../../json/json-size.js";
import { valuePastLimits } from "./limits.js";
import { Refusal } from "../refusal.js";

/** A private JSON copy of a caller's value. */
export interface Copied {
  readonly value: unknown;
  /** Whether it holds a whole number past 2^53, which whoever parsed it may have rounded. */
  readonly mayBeRounded: boolean;
}

/**
 * Copies a value that was already parsed, so that neither repair nor the tool can change the caller's. As in
 * JSON, `toJSON` is honoured and an `undefined` property is absent; whatever JSON would lose is refused.
 * `isExact` says that no number in it was rounded on the way.
 */
export function copyInput(
  input: unknown,
  maxBytes: number,
  maxDepth: number,
  isExact = false,
): Copied | Refusal {
  const path: (string | number)[] = [];
  let mayBeRounded = false;

  function child(key: string | number, item: unknown): unknown {
    path.push(key);
    const copied = copy(item);
    path.pop();
    return copied;
  }

  function copy(given: unknown): unknown {
    const value = hasToJson(given) ? given.toJSON() : given;
    if (typeof value === "string" || typeof value === "boolean" || value === null) return value;
    if (typeof value === "number" && Number.isFinite(value)) {
      if (isExact || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
      mayBeRounded = true;
      // Many digits written out in full are an id, not a quantity such as 6e18.
      if (!/^-?\d{12,}[1-9]0*$/.test(String(value))) return value;
      throw new Refusal("this number is too large to be held exactly; send its digits as a string", path);
    }
    if (Array.isArray(value)) {
      // Not `map`, which would skip holes.
      const items = new Array<unknown>(value.length);
      for (let at = 0; at < value.length; at++) items[at] = child(at, value[at]);
      return items;
    }
    const kind =
      typeof value === "object" ? Object.prototype.toString.call(value).slice(8, -1) : typeof value;
    if (kind !== "Object")
      throw new Refusal(`expected a JSON value; got ${kind === "number" ? String(value) : kind}`, path);
    const object: Record<string, unknown> = {};
    for (const key of Object.keys(value as object)) {
      const item = (value as Record<string, unknown>)[key];
      if (item !== undefined) setOwn(object, key, child(key, item));
    }
    return object;
  }

  try {
    return valuePastLimits(input, maxBytes, maxDepth) ?? { value: copy(input), mayBeRounded };
  } catch (thrown) {
    // A getter or a `toJSON` of the caller's may throw anything.
    return thrown instanceof Refusal
      ? thrown
      : new Refusal("expected a JSON value; it could not be read", path);
  }
}
