/** The keys by which Effect marks its values, in version 3 and in version 4. */
const marksOf = (...names: string[]): (string | symbol)[] =>
  names.flatMap((name) => [Symbol.for(`effect/${name}`), `~effect/${name}`, `~effect/data/${name}`]);

const PROGRAMS = /* @__PURE__ */ marksOf("Effect", "Stream");
/** These are effects too, but hold an outcome. */
const OUTCOMES = /* @__PURE__ */ marksOf("Option", "Either", "Result");

/** Throws for a returned function or Effect. It only describes work, so the call must not pass for a success. */
export function refuseUnrun(name: string, value: unknown): void {
  if (typeof value === "function") {
    throw new TypeError(
      `Tool \`${name}\` returned a function, so its work was not done. Call it, and return what it gives.`,
    );
  }
  // Every Effect is pipeable, and other values are not asked further.
  if (typeof value !== "object" || value === null || !("pipe" in value)) return;
  const has = (key: string | symbol): boolean => key in value;
  if (PROGRAMS.some(has) && !OUTCOMES.some(has) && !(value instanceof Error)) {
    throw new TypeError(
      `Tool \`${name}\` returned an Effect, so its work was not done. Return \`Effect.runPromise(effect)\`.`,
    );
  }
}
