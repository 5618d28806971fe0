import { decimalOf } from "../json/exact-number.js";
import { hasDuplicates } from "../json/has-duplicates.js";
import { equalJson } from "../json/json.js";

function codePoints(text: string): number {
  let count = 0;
  for (let at = 0; at < text.length; at += (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1) count++;
  return count;
}

/**
 * The checks that validators call in place of ajv's own. ajv's need `require()`, compare every pair of items
 * for `uniqueItems`, throw on data with a `valueOf` key, and deny that 0.07 is a multiple of 0.01.
 */
export const keywords = {
  minLength: (text: string, limit: number): boolean => text.length >= limit * 2 || codePoints(text) >= limit,
  maxLength: (text: string, limit: number): boolean => text.length <= limit || codePoints(text) <= limit,
  enum: (value: unknown, allowed: readonly unknown[]): boolean =>
    typeof value === "object" ? allowed.some((one) => equalJson(one, value)) : allowed.includes(value),
  uniqueItems: (items: readonly unknown[]): boolean => !hasDuplicates(items),
  multipleOf(value: number, step: number): boolean {
    if (Number.isSafeInteger(value) && Number.isSafeInteger(step)) return value % step === 0;
    const both = [decimalOf(String(value)), decimalOf(String(step))] as const;
    const unit = Math.min(both[0].exponent, both[1].exponent);
    const scaled = (index: 0 | 1): bigint =>
      BigInt(both[index].digits) * 10n ** BigInt(both[index].exponent - unit);
    return scaled(0) % scaled(1) === 0n;
  },
};
