import { canonicalText } from "./json.js";
import { exceededLimit } from "./json-size.js";

/**
 * Whether two of the JSON values are equal. Only values of similar size are compared, the smallest first, so the
 * largest is never read to its end. That keeps nested arrays from being read again at each level. The texts are
 * sorted, because a `Set` takes quadratic time on long strings of one length.
 */
export function hasDuplicates(values: readonly unknown[]): boolean {
  let remaining = values;
  for (let bytes = 64; remaining.length > 1; bytes *= 4) {
    const smaller: unknown[] = [];
    remaining = remaining.filter((value) => {
      const isLarger = exceededLimit(value, { bytes, containers: bytes }, bytes);
      if (!isLarger) smaller.push(value);
      return isLarger;
    });
    const texts = smaller.length > 1 ? smaller.map(canonicalText) : [];
    if (texts.sort().some((text, at) => text === texts[at + 1])) return true;
  }
  return false;
}
