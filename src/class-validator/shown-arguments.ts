import { isObject, mapValues } from "../json/json.js";
import { isPlain } from "./build-instances.js";

/**
 * A copy of `value` in which each of the `dtos` is a plain object. A DTO's `toJSON` is written for
 * responses, and must not hide or rename what an approver is asked about.
 */
export function withoutClasses(value: unknown, dtos: ReadonlyMap<object, unknown>): unknown {
  const copy = (member: unknown): unknown => withoutClasses(member, dtos);
  if (Array.isArray(value) || value instanceof Set) return Array.from(value as Iterable<unknown>, copy);
  if (value instanceof Map) return new Map([...value].map(([key, member]) => [key, copy(member)]));
  if (!isObject(value)) return value;
  return dtos.has(value) || isPlain(value) ? mapValues(value, copy) : value;
}
