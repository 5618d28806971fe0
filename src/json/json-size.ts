/** How much more a value may hold. Measuring a value takes from it. */
export interface SizeBudget {
  /** Bytes as UTF-8 JSON. Escapes are not counted. */
  bytes: number;
  /** Objects and arrays. */
  containers: number;
}

/** Which limit a value is past, if any. It stops there, so the cost is bounded by the budget and not by the value. */
export function exceededLimit(
  value: unknown,
  budget: SizeBudget,
  maxDepth: number,
): "bytes" | "containers" | "depth" | undefined {
  if (typeof value !== "object" || value === null) {
    const text = typeof value === "string" ? value : String(value);
    budget.bytes -=
      typeof value !== "string" || text.length > budget.bytes ? text.length : byteLength(text) + 2;
    return budget.bytes < 0 ? "bytes" : undefined;
  }
  if (maxDepth <= 0) return "depth";
  if (hasToJson(value)) return exceededLimit(value.toJSON(), budget, maxDepth - 1);
  if (--budget.containers < 0) return "containers";
  budget.bytes--;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
    budget.bytes -= typeof key === "string" ? byteLength(key) + 4 : 1;
    const exceeded = exceededLimit((value as Record<string, unknown>)[key], budget, maxDepth - 1);
    if (exceeded) return exceeded;
  }
  return budget.bytes < 0 ? "bytes" : undefined;
}

/** Whether `JSON.stringify` would ask the value for its JSON form. */
export function hasToJson(value: unknown): value is { toJSON(): unknown } {
  return typeof value === "object" && typeof (value as { toJSON?: unknown } | null)?.toJSON === "function";
}

/** The size of `text` as UTF-8. */
export function byteLength(text: string): number {
  return /[\u0080-\uffff]/.test(text) ? new TextEncoder().encode(text).length : text.length;
}
