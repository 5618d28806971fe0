import { isObject, setOwn } from "../json/json.js";
import { constructible } from "./constructible.js";
import type { FoundDto } from "./find-dtos.js";
import type { Constructor, DerivedPart, DtoPlan, Transformer } from "./plan.js";
import { prepareInput } from "./prepare-input.js";

type Members = Record<string, unknown>;

/**
 * Replaces the DTOs in `root` with instances. class-transformer gets plain JSON, as it does from an HTTP body.
 * Whatever it leaves as it was (a nested DTO or a `Date` without `@Type`) is then built from the declared type.
 */
export function buildInstances(
  root: unknown,
  convertedRoot: unknown,
  dtos: ReadonlyMap<object, FoundDto>,
  transformer: Transformer | undefined,
): { value: unknown; plans: ReadonlyMap<object, DtoPlan> } {
  const plans = new Map<object, DtoPlan>();
  const { listed, constructorKeys } = prepareInput(dtos, transformer);

  /**
   * The three arguments are one position in the JSON, in the JSON after toolcrib's conversions, and in what
   * class-transformer has made so far.
   */
  function build(plain: unknown, converted: unknown, made: unknown): unknown {
    if (typeof plain !== "object" || plain === null) return made === plain ? converted : made;
    if (Array.isArray(plain)) return Array.isArray(made) ? buildList(plain, converted, made) : made;
    if (listed.has(plain) && Array.isArray(made)) return build(plain, converted, recordOf(plain, made));
    if (!isObject(made) || made instanceof Map) return made;
    const { plan, sent = plain as Members } = dtos.get(plain) ?? {};
    let object = plan?.class ? instantiate(plan.class() as Constructor, plain, made) : made;
    if (plan?.parts) object = derive(plan.parts, plain, sent, made);
    if (plan) plans.set(object, plan);
    const entries = converted instanceof Map ? [...converted] : Object.entries(converted as Members);
    for (const [key, value] of entries as [string, unknown][]) {
      if (Object.hasOwn(object, key)) {
        setOwn(object, key, build(sent[key], value, object[key]));
      } else if (key in Object.prototype && isPlain(object)) {
        // class-transformer skips a record's keys that are named like `toString`.
        const skipped = key === "constructor" ? constructorKeys.get(plain) : sent[key];
        setOwn(object, key, build(skipped, value, skipped));
      }
    }
    for (const key of plan?.unset ?? []) if (!Object.hasOwn(converted as object, key)) delete object[key];
    return converted instanceof Map ? new Map(Object.entries(object)) : object;
  }

  function buildList(plain: unknown[], converted: unknown, made: unknown[]): unknown {
    const items = Array.from(converted as Iterable<unknown>);
    // A transform that adds or removes elements leaves no way to pair them.
    const built =
      made.length === plain.length ? made.map((item, at) => build(plain[at], items[at], item)) : made;
    return converted instanceof Set ? new Set(built) : built;
  }

  /** An instance of the first class, which has only the properties of the derived type. */
  function derive(parts: readonly DerivedPart[], plain: object, sent: Members, made: Members): Members {
    const built = parts.map((part) => instantiate(part.class() as Constructor, plain, made));
    const values = new Map(Object.keys(sent).map((key) => [key, made[key]]));
    parts.forEach(({ keys }, at) => keys.forEach((key) => values.set(key, built[at]?.[key])));
    const [object = made] = built;
    for (const key of Object.keys(object)) if (values.get(key) === undefined) delete object[key];
    for (const [key, value] of values)
      if (value !== undefined && object[key] !== value) setOwn(object, key, value);
    return object;
  }

  function instantiate(Class: Constructor, plain: object, made: Members): Members {
    // `@Type` may name only a base class of the declared one, whose own validators would then not run.
    const isBase = Object.prototype.isPrototypeOf.call(
      Object.getPrototypeOf(made),
      Class.prototype as object,
    );
    if (!isPlain(made) && !isBase) return made;
    const source = isPlain(made) ? made : plain;
    const Target = constructible(Class);
    // Without the option, `@Expose()` would overwrite an initialiser with `undefined`.
    const instance = transformer?.plainToInstance(Target, source, { exposeUnsetFields: false });
    return (instance ?? Object.assign(new Target(), source)) as Members;
  }

  return { value: build(root, convertedRoot, root), plans };
}

/** Gives a list that stood for a record its keys back. */
function recordOf(record: object, values: unknown[]): Members {
  return Object.fromEntries(Object.keys(record).map((key, at) => [key, values[at]]));
}

/** Whether an object is no class's instance. It also holds for an object from another realm, as under jest. */
export function isPlain(object: object): boolean {
  const prototype = Object.getPrototypeOf(object) as object | null;
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
