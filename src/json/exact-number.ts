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
  return Math.abs(value) <= Number.MAX_SAFE_INTEGER || denotes(literal, value) ? value : undefined;
}

/** Whether a literal is a whole number's exact or shortest form. */
export function denotes(literal: string, whole: number): boolean {
  if (literal === String(whole)) return true;
  const written = decimalOf(literal);
  return [String(whole), String(BigInt(whole))]
    .map(decimalOf)
    .some(({ digits, exponent }) => digits === written.digits && exponent === written.exponent);
}

/** Whether digits name a whole number that a double only comes near, though it prints as those digits. */
export function isOnlyNear(literal: string, value: number): boolean {
  return (
    Math.abs(value) > Number.MAX_SAFE_INTEGER && /^-?\d+$/.test(literal) && BigInt(literal) !== BigInt(value)
  );
}

/** The whole numbers that a text writes in another way than as plain digits, such as `3.0` and `1e3`. */
export function dressedIntegers(text: string): Set<number> {
  const found = text.matchAll(/[:,[]\s*(-0\b|-?\d+[.eE][\d.eE+-]*)(?=\s*[,\]}])/g);
  return new Set(Array.from(found, ([, literal]) => Number(literal)).filter(Number.isInteger));
}
