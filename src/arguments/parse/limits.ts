// These checks build no value, so that huge input is refused far sooner than it could be parsed or copied.
import { MAX_HASHED_LENGTH } from "../../json/cached.js";
import { byteLength, exceededLimit } from "../../json/json-size.js";
import { Refusal } from "../refusal.js";

/** Shorter text is parsed so quickly that its depth is checked afterwards. */
const LONG_TEXT = 65_536;
/** Parsing takes quadratic time in the number of property names that are too long to be hashed. */
const MAX_LONG_KEYS = 16;

/** An empty object takes 3 bytes as text and about 64 in memory, so the size limit alone would not bound memory. */
export function maxContainers(maxBytes: number): number {
  return Math.max(2 ** 21, Math.floor(maxBytes / 8));
}

function tooLarge(maxBytes: number): Refusal {
  return new Refusal(`too large: the limit is ${maxBytes} bytes; send less at a time`);
}

export function tooManyContainers(limit: number): Refusal {
  return new Refusal(`too large: the limit is ${limit} objects and arrays; send less at a time`);
}

export function tooDeep(maxDepth: number): Refusal {
  return new Refusal(`nested too deeply: the limit is a depth of ${maxDepth} levels`);
}

/** The refusal of a text that is too large, or long and too deep. */
export function textPastLimits(text: string, maxBytes: number, maxDepth: number): Refusal | undefined {
  if (text.length > maxBytes || (text.length * 3 > maxBytes && byteLength(text) > maxBytes))
    return tooLarge(maxBytes);
  if (text.length < LONG_TEXT) return undefined;
  const limit = maxContainers(maxBytes);
  let depth = 0;
  let containers = 0;
  let longKeys = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === '"' || char === "'") {
      const start = at;
      while (++at < text.length && text[at] !== char) if (text[at] === "\\") at++;
      if (at - start > MAX_HASHED_LENGTH && /^\s*:/.test(text.slice(at + 1)) && ++longKeys > MAX_LONG_KEYS)
        return new Refusal(
          `too large: over ${MAX_LONG_KEYS} property names have over ${MAX_HASHED_LENGTH} characters`,
        );
    } else if (char === "[" || char === "{") {
      if (++depth > maxDepth) return tooDeep(maxDepth);
      if (++containers > limit) return tooManyContainers(limit);
    } else if (char === "]" || char === "}") depth--;
  }
  return undefined;
}

/** The refusal of a value that is too large or too deep as JSON. */
export function valuePastLimits(value: unknown, maxBytes: number, maxDepth: number): Refusal | undefined {
  const containers = maxContainers(maxBytes);
  const exceeded = exceededLimit(value, { bytes: maxBytes, containers }, maxDepth);
  if (exceeded === "containers") return tooManyContainers(containers);
  return exceeded && (exceeded === "depth" ? tooDeep(maxDepth) : tooLarge(maxBytes));
}
