import { cached } from "../json/cached.js";
import { isObject, setOwn } from "../json/json.js";
import type { FoundDto } from "./find-dtos.js";
import type { Constructor, Transformer } from "./plan.js";

type Members = Record<string, unknown>;

/**
 * Replaces the DTOs in `root` with instances. class-transformer gets plain JSON, as it does from an HTTP body.
 * Whatever it leaves as it was (a nested DTO or a `Date` without `@Type`) is then built from the declared type.
 */
export function buildInstances(
  root: unknown,
  convertedRoot: unknown,
  dtos: ReadonlyMap<unknown, FoundDto>,
  transformer: Transformer | undefined,
): unknown {
  /**
   * The three arguments are one position in the JSON, in the JSON after toolcrib's conversions, and in what
   * class-transformer has made so far.
   */
  function build(plain: unknown, converted: unknown, made: unknown): unknown {
    if (typeof plain !== "object" || plain === null) return made === plain ? converted : made;
    if (Array.isArray(plain)) return Array.isArray(made) ? buildList(plain, converted, made) : made;
    if (!isObject(made) || made instanceof Map) return made;
    const { plan, sent = plain as Members } = dtos.get(plain) ?? {};
    const object = plan?.class ? instantiate(plan.class() as Constructor, plain, made) : made;
    const entries = converted instanceof Map ? [...converted] : Object.entries(converted as Members);
    for (const [key, value] of entries as [string, unknown][]) {
      if (Object.hasOwn(object, key)) {
        setOwn(object, key, build(sent[key], value, object[key]));
      } else if (key in Object.prototype && isPlain(object)) {
        // class-transformer skips a record's keys that are named like `toString`.
        setOwn(object, key, value);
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

  dropConstructorKeys(root);
  return build(root, convertedRoot, root);
}

const constructibles = new WeakMap<Constructor, Constructor>();

/** `Class` itself or, if its constructor fails without arguments, a subclass that skips the constructor. */
function constructible(Class: Constructor): Constructor {
  return cached(constructibles, Class, () => {
    try {
      new Class();
      return Class;
    } catch {
      return class extends Class {
        // @ts-expect-error A constructor that returns an object need not call `super`.
        constructor() {
          return Object.create(Class.prototype as object) as object;
        }
      };
    }
  });
}

/** class-transformer takes a record's `constructor` key for its class. `build` puts the key back. */
function dropConstructorKeys(value: unknown): void {
  if (typeof value !== "object" || value === null) return;
  Reflect.deleteProperty(value, "constructor");
  Object.values(value).forEach(dropConstructorKeys);
}

/** Whether an object is no class's instance. It also holds for an object from another realm, as under jest. */
export function isPlain(object: object): boolean {
  const prototype = Object.getPrototypeOf(object) as object | null;
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
