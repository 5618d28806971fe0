// The checks here build nothing, so that huge input is refused far sooner than it could be parsed or copied.
import { LONG_TEXT } from "../parsed-arguments.js";
import { Refusal } from "../refusal.js";

function tooLarge(maxBytes: number): Refusal {
  return new Refusal(`too large: the limit is ${maxBytes} bytes; send less at a time`);
}

export function tooDeep(maxDepth: number): Refusal {
  return new Refusal(`nested too deeply: the limit is a depth of ${maxDepth} levels`);
}

/** The refusal of a text that is too large, or long and too deep. */
export function textPastLimits(text: string, maxBytes: number, maxDepth: number): Refusal | undefined {
  if (text.length > maxBytes) return tooLarge(maxBytes);
  if (text.length < LONG_TEXT && text.length * 3 <= maxBytes) return undefined;
  const bytes = new TextEncoder().encode(text);
  if (bytes.length > maxBytes) return tooLarge(maxBytes);
  let depth = 0;
  for (let at = 0; at < bytes.length; at++) {
    const code = bytes[at];
    if (code === 0x22 || code === 0x27) {
      while (++at < bytes.length && bytes[at] !== code) if (bytes[at] === 0x5c) at++;
    } else if (code === 0x5b || code === 0x7b) {
      if (++depth > maxDepth) return tooDeep(maxDepth);
    } else if (code === 0x5d || code === 0x7d) depth--;
  }
  return undefined;
}

/** The refusal of a value that is too large or too deep as JSON. Escapes are not counted. */
export function valuePastLimits(value: unknown, maxBytes: number, maxDepth: number): Refusal | undefined {
  const left = bytesLeft(value, maxBytes, maxDepth);
  return left >= 0 ? undefined : Number.isNaN(left) ? tooDeep(maxDepth) : tooLarge(maxBytes);
}

/** What the value leaves of a budget: below 0 as soon as that is spent, and `NaN` if the value is too deep. */
function bytesLeft(value: unknown, budget: number, depthLeft: number): number {
  if (typeof value === "string") return value.length > budget ? -1 : budget - 2 - byteLength(value);
  if (typeof value === "number" && (value | 0) === value && value >= 0 && value < 100)
    return budget - (value < 10 ? 1 : 2);
  if (typeof value !== "object" || value === null) return budget - String(value).length;
  if (depthLeft <= 0) return NaN;
  let left = budget - 1;
  if (Array.isArray(value)) {
    for (let at = 0; at < value.length && left >= 0; at++)
      left = bytesLeft(value[at], left - 1, depthLeft - 1);
  } else if (hasToJson(value)) {
    return bytesLeft(value.toJSON(), budget, depthLeft - 1);
  } else {
    for (const key in value) {
      left = bytesLeft((value as Record<string, unknown>)[key], left - 4 - byteLength(key), depthLeft - 1);
      if (!(left >= 0)) break;
    }
  }
  return left;
}

export function hasToJson(value: unknown): value is { toJSON(): unknown } {
  return typeof value === "object" && typeof (value as { toJSON?: unknown } | null)?.toJSON === "function";
}

/** The size of `text` as UTF-8. */
function byteLength(text: string): number {
  if (text.length > 256) return new TextEncoder().encode(text).length;
  let bytes = text.length;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code > 0x7f) bytes += code < 0x800 || (code & 0xf800) === 0xd800 ? 1 : 2;
  }
  return bytes;
}
