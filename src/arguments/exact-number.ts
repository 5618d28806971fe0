/** A JSON number literal. */
export const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/;

/** A decimal literal as `digits` × 10 ^ `exponent`, without sign and without leading or trailing zeros. */
export function decimalOf(literal: string): { digits: string; exponent: number } {
  const [mantissa = "", power = "0"] = literal.toLowerCase().split("e");
  const [whole = "", fraction = ""] = mantissa.split(".");
  const all = (whole + fraction).replace(/^-?0*/, "");
  let end = all.length;
  while (all[end - 1] === "0") end--;
  return { digits: all.slice(0, end), exponent: end && Number(power) - fraction.length + all.length - end };
}

/**
 * The number that a JSON literal stands for, or `undefined` if a double would hold another whole number in its
 * place. Fractions are rounded as they always are.
 */
export function exactNumber(literal: string): number | undefined {
  const value = Number(literal);
  if (!Number.isFinite(value)) return undefined;
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  const written = decimalOf(literal);
  const matches = (text: string): boolean => {
    const { digits, exponent } = decimalOf(text);
    return digits === written.digits && exponent === written.exponent;
  };
  return matches(String(value)) || matches(String(BigInt(value))) ? value : undefined;
}
