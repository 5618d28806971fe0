import { isObject } from "../../../json/json.js";
import type { Caller } from "../caller.js";
import type { AskUserOptions } from "../options.js";

const REMEDY = "Set askUser.callerId to a function that returns the user's id from `data`.";

/** An instance with only private state, such as a `Map`, would be `{}` for every caller. */
function refuseOpaque(_key: string, value: unknown): unknown {
  if (typeof value === "bigint") return String(value);
  const isInstance = isObject(value) && Object.getPrototypeOf(Object.getPrototypeOf(value) ?? {}) !== null;
  const isOpaque = isInstance && Object.getPrototypeOf(value) !== null && Object.keys(value).length === 0;
  if (isOpaque) throw new TypeError("It holds an object whose state is not enumerable.");
  return value;
}

/** Text that is the same for all requests of one caller, and differs between callers. Throws if there is none. */
export function callerIdOf({ data, credentials, isDataToken }: Caller, { callerId }: AskUserOptions): string {
  if (callerId) {
    const id: unknown = callerId(data);
    if (typeof id === "number" || (typeof id === "string" && id !== "")) return String(id);
    throw new TypeError("askUser.callerId must return a string or a number that identifies the caller.");
  }
  try {
    return JSON.stringify([credentials, isDataToken ? null : data], refuseOpaque);
  } catch (cause) {
    throw new TypeError(`The caller cannot be identified by the JSON form of \`data\`. ${REMEDY}`, { cause });
  }
}
