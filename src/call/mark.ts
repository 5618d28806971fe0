/** Whether a value carries a `Symbol.for` mark. Marks, unlike classes, agree between two copies of the package. */
export function hasMark(value: unknown, mark: symbol): boolean {
  return typeof value === "object" && value !== null && mark in value;
}

/** `instanceof` for a marked class. A subclass inherits it, and must not claim all of its parent's instances. */
export function isInstance(
  value: unknown,
  mark: symbol,
  marked: object,
  asked: { prototype: object },
): boolean {
  return asked === marked
    ? hasMark(value, mark)
    : Object.prototype.isPrototypeOf.call(asked.prototype, value as object);
}
