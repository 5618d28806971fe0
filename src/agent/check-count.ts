/** Throws unless an option is absent, `Infinity`, or a whole number of at least `least`. */
export function checkCount(option: string, value: unknown, least: number): void {
  if (value === undefined || value === Infinity) return;
  if (typeof value === "number" && Number.isInteger(value) && value >= least) return;
  const given = typeof value === "number" ? value : `a value of type ${typeof value}`;
  throw new TypeError(
    `\`${option}\` must be a whole number of at least ${least}, or Infinity; got ${given}.`,
  );
}
