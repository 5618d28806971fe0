/** The value at a path into data of unknown shape, if there is one. */
export function field(data: unknown, ...path: string[]): unknown {
  let value = data;
  for (const key of path) value = typeof value === "object" && value ? Reflect.get(value, key) : undefined;
  return value;
}

/** The text at a path into data of unknown shape, or "". */
export function textField(data: unknown, ...path: string[]): string {
  const value = field(data, ...path);
  return typeof value === "string" ? value : "";
}

/** The array at a path into data of unknown shape, or an empty one. */
export function listField(data: unknown, ...path: string[]): unknown[] {
  const value = field(data, ...path);
  return Array.isArray(value) ? value : [];
}
