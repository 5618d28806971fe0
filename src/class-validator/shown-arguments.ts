import { isObject, mapValues } from "../json/json.js";
import { isPlain } from "./build-instances.js";

/**
 * A copy of `value` in which each instance of `classes` is a plain object. A DTO's `toJSON` is written for
 * responses, and must not hide or rename what an approver is asked about.
 */
export function withoutClasses(value: unknown, classes: ReadonlySet<unknown>): unknown {
  const copy = (member: unknown): unknown => withoutClasses(member, classes);
  if (Array.isArray(value) || value instanceof Set) return Array.from(value as Iterable<unknown>, copy);
  if (value instanceof Map) return new Map([...value].map(([key, member]) => [key, copy(member)]));
  if (!isObject(value)) return value;
  return classes.has(value.constructor) || isPlain(value) ? mapValues(value, copy) : value;
}
