import { cached } from "../json/cached.js";
import { uniqueId } from "./unique-id.js";

/** How to tell callers apart by their `data`. */
export interface CallerKeySettings {
  /** The user's own function, which has the last word. */
  readonly callerId?: ((data: unknown) => unknown) | undefined;
  /** What has the `callerId` option, for error messages. */
  readonly owner: string;
  /** Whether an object that is not plain data stands for itself alone. Otherwise it is refused. */
  readonly byIdentity?: boolean;
}

const identities = /* @__PURE__ */ new WeakMap<object, string>();

/** Text that is the same for the calls of one caller, and differs between callers. Throws if there is none. */
export function callerKeyOf(data: unknown, { callerId, owner, byIdentity }: CallerKeySettings): string {
  if (callerId) {
    const id = callerId(data);
    if (Number.isFinite(id) || (typeof id === "string" && id !== "")) return String(id);
    throw new TypeError(
      `${owner}: \`callerId\` must return a string or a number that identifies the caller.`,
    );
  }
  const seen = new Set<object>();
  const keyOf = (value: unknown): string => {
    if (typeof value === "string") return JSON.stringify(value);
    if (typeof value !== "function" && (typeof value !== "object" || value === null)) return String(value);
    if (value instanceof Date || value instanceof URL) return JSON.stringify(value);
    if (isPlainData(value) && !seen.has(value)) {
      seen.add(value);
      const members = Object.entries(value).map(([key, member]) => `${keyOf(key)}:${keyOf(member)}`);
      seen.delete(value);
      return `{${members.sort().join()}}`;
    }
    if (byIdentity) return `#${cached(identities, value, uniqueId)}`;
    throw new TypeError(
      `${owner}: callers cannot be told apart by \`data\`, because it holds more than plain data, such as an instance of a class. Set \`callerId\` to a function that returns the user's id from \`data\`.`,
    );
  };
  return keyOf(data);
}

/** Any other object may keep what identifies its user out of sight, as in a `#private` field or a closure. */
export function isPlainData(value: object): boolean {
  if (Array.isArray(value)) return true;
  const prototype = Object.getPrototypeOf(value) as object | null;
  return (
    (prototype === null || Object.getPrototypeOf(prototype) === null) &&
    Reflect.ownKeys(value).length === Object.keys(value).length
  );
}
