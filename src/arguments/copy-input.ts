import { setOwn } from "./json.js";
import { byteLength, tooDeep, tooLarge } from "./limits.js";
import { Refusal } from "./refusal.js";

/** A private JSON copy of a caller's value. */
export interface Copied {
  readonly value: unknown;
  /** Whether it holds a whole number past 2^53, which whoever parsed it may have rounded. */
  readonly mayBeRounded: boolean;
}

/**
 * Copies a value that was already parsed, so that neither repair nor the tool can change the caller's. As in
 * JSON, `toJSON` is honoured and an `undefined` property is absent; whatever JSON would lose is refused.
 */
export function copyInput(input: unknown, maxBytes: number, maxDepth: number): Copied | Refusal {
  const path: (string | number)[] = [];
  let bytes = 0;
  let mayBeRounded = false;

  function spend(count: number): void {
    if ((bytes += count) > maxBytes) throw tooLarge(maxBytes);
  }

  function spendOnText(text: string): void {
    spend(text.length + 2);
    spend(byteLength(text) - text.length);
  }

  function child(key: string | number, item: unknown): unknown {
    path.push(key);
    const copied = copy(hasToJson(item) ? item.toJSON() : item);
    path.pop();
    return copied;
  }

  function copy(value: unknown): unknown {
    if (typeof value === "string") spendOnText(value);
    else if (value === null || typeof value === "boolean") spend(4);
    else if (typeof value === "number" && Number.isFinite(value)) {
      spend(String(value).length);
      mayBeRounded ||= Math.abs(value) > Number.MAX_SAFE_INTEGER;
    } else if (typeof value !== "object") {
      throw new Refusal(
        `expected a JSON value; got ${typeof value === "number" ? value : typeof value}`,
        path,
      );
    } else if (path.length >= maxDepth) throw tooDeep(maxDepth);
    else return Array.isArray(value) ? copyArray(value) : copyObject(value);
    return value;
  }

  function copyArray(array: readonly unknown[]): unknown[] {
    spend(array.length + 1);
    const copied: unknown[] = [];
    for (let index = 0; index < array.length; index++) copied.push(child(index, array[index]));
    return copied;
  }

  function copyObject(object: object): Record<string, unknown> {
    const kind = Object.prototype.toString.call(object).slice(8, -1);
    if (kind !== "Object") throw new Refusal(`expected a JSON value; got ${kind}`, path);
    const copied: Record<string, unknown> = {};
    spend(1);
    for (const key of Object.keys(object)) {
      const item = (object as Record<string, unknown>)[key];
      if (item === undefined) continue;
      spend(2);
      spendOnText(key);
      setOwn(copied, key, child(key, item));
    }
    return copied;
  }

  try {
    const value = copy(hasToJson(input) ? input.toJSON() : input);
    return { value, mayBeRounded };
  } catch (thrown) {
    // A getter or a `toJSON` of the caller's may throw anything.
    return thrown instanceof Refusal
      ? thrown
      : new Refusal("expected a JSON value; it could not be read", path);
  }
}

function hasToJson(value: unknown): value is { toJSON(): unknown } {
  return typeof value === "object" && typeof (value as { toJSON?: unknown } | null)?.toJSON === "function";
}
