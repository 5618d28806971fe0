import { cached } from "../json/cached.js";

const identities = /* @__PURE__ */ new WeakMap<object, string>();

function identityOf(object: object): string {
  return cached(identities, object, () => crypto.randomUUID());
}

/** A function, or an instance with only private state such as a `Map`, has the same JSON form for every caller. */
function isOpaque(value: unknown): value is object {
  if (typeof value === "function") return true;
  if (typeof value !== "object" || value === null || Array.isArray(value)) return false;
  return (
    Object.keys(value).length === 0 && Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value) !== null
  );
}

/** Text that is the same for all calls of one caller, and differs between callers. Throws if `callerId` gives none. */
export function callerKeyOf(data: unknown, callerId: ((data: unknown) => unknown) | undefined): string {
  if (callerId) {
    const id = callerId(data);
    if (Number.isFinite(id) || (typeof id === "string" && id !== "")) return String(id);
    throw new TypeError(
      "largeResults: `callerId` must return a string or a number that identifies the caller.",
    );
  }
  try {
    return JSON.stringify([data], (_key, value: unknown) =>
      isOpaque(value) ? identityOf(value) : typeof value === "bigint" ? `${value}n` : value,
    );
  } catch {
    // Only an object can fail, by being circular for example.
    return identityOf(data as object);
  }
}
