/**
 * The value of a text, if `JSON.parse` can be trusted with it; otherwise nothing. It silently keeps the last of two
 * equal keys and rounds long integers, so any sign of those is left to the lenient parser.
 */
export function parsePlain(text: string, maxDepth: number): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return countKeys(value, maxDepth) === countKeyColons(text) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The number of keys at all levels, or `NaN` if the value is too deep or holds a number that may be rounded. */
function countKeys(value: unknown, depthLeft: number): number {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER ? NaN : 0;
  if (typeof value !== "object" || value === null) return 0;
  if (depthLeft <= 0) return NaN;
  let count = 0;
  if (Array.isArray(value)) {
    for (const item of value) if (typeof item !== "string") count += countKeys(item, depthLeft - 1);
  } else {
    for (const key in value) {
      const item = (value as Record<string, unknown>)[key];
      count += typeof item === "string" ? 1 : 1 + countKeys(item, depthLeft - 1);
    }
  }
  return count;
}

/** At least the number of keys in valid JSON text, and exactly that for nearly all texts. */
function countKeyColons(text: string): number {
  let count = 0;
  for (let at = text.indexOf(":"); at >= 0; at = text.indexOf(":", at + 1)) {
    let before = at - 1;
    while (text.charCodeAt(before) <= 0x20) before--;
    if (text.charCodeAt(before) !== 0x22) continue;
    // A lone backslash before the quote shows JSON inside a string.
    if (text.charCodeAt(before - 1) !== 0x5c || text.charCodeAt(before - 2) === 0x5c) count++;
  }
  return count;
}
