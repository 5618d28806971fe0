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

/** Whether an integer literal was rounded to `value`, even if `value` prints as the same digits. */
export function wasRounded(literal: string, value: number): boolean {
  return (
    Math.abs(value) > Number.MAX_SAFE_INTEGER && /^-?\d+$/.test(literal) && BigInt(literal) !== BigInt(value)
  );
}

/**
 * The literal that a JSON text uses for each whole number that `String` may write differently, such as `3.0`, `1e3`
 * and long integers. It is `null` where the text writes one number in several such ways.
 */
export function unusualLiterals(text: string): Map<number, string | null> {
  const literals = new Map<number, string | null>();
  for (const [, literal = ""] of text.matchAll(
    /[:,[(]\s*(-0\b|-?\d+[.eE][\d.eE+-]*|-?\d{16,})(?=\s*[,\]})])/g,
  )) {
    const value = exactNumber(literal);
    if (value === undefined || !Number.isInteger(value)) continue;
    literals.set(value, literals.has(value) && literals.get(value) !== literal ? null : literal);
  }
  return literals;
}
