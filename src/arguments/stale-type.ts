// Lets the compiler compare a type with the copy of it that a generated file holds. Assignability would not do:
// it ignores optional properties, and gives up on deeply nested types. Committed files depend on these rules, which
// schema-gen/staleness/read-shape.ts follows when it writes the copy.

/**
 * Whether `Actual` differs from `Generated` in a property, an element or a primitive, within 100 levels.
 * `any` in `Generated` matches everything. Brands, `readonly` and the names of types do not count.
 */
export type StaleType<Actual, Generated> = AnyDiffers<Pair<Actual, Generated>>;

/** Whether a function's parameters differ from the generated tuple or, in format 1, from the generated number. */
export type StaleParameters<Params extends unknown[], Generated> = Generated extends number
  ? Required<Params>["length"] extends Generated
    ? false
    : true
  : unknown extends Generated
    ? false
    : StaleType<Params, Generated>;

/** Stands for `URL`, which a project's libraries may not declare. */
export interface UrlShape {
  href: string;
  searchParams: object;
  toJSON: unknown;
}

/** Stands for any object type that has the property `Key`, such as a context that the caller supplies. */
export interface ObjectWith<Key> {
  "object with": Key;
}

interface Pair<Actual, Generated> {
  actual: Actual;
  generated: Generated;
}

/** Compares one level at a time. `Level` is a union of pairs, so a type that is used twice is compared once. */
type AnyDiffers<Level, Depth extends 0[] = []> = [Level] extends [never]
  ? false
  : "differs" extends Level
    ? true
    : Depth["length"] extends 100
      ? false
      : AnyDiffers<NextLevel<Level>, [...Depth, 0]>;

type NextLevel<Level> =
  Level extends Pair<unknown, unknown> ? Compare<Level["actual"], Level["generated"]> : never;

/** "differs", or the pairs one level down. */
type Compare<A, G> = 0 extends 1 & G
  ? never
  : [RequiredKey<G>] extends [never]
    ? Differs<Primitives<A>, Primitives<G>> | CompareObjects<Objects<A>, Objects<G>>
    : Differs<RequiredKey<G> & keyof NonNullable<A>, RequiredKey<G>>;

type RequiredKey<G> = G extends null | undefined ? never : G extends ObjectWith<infer Key> ? Key : never;

type CompareObjects<A, G> = CompareMembers<Members<A, IsUnion<G>>, Members<G, IsUnion<G>>>;

/** Pairs up the members of two unions by their keys. Members with the same keys are compared together. */
type CompareMembers<A extends Member, G extends Member> =
  Differs<A["keys"], G["keys"]> | CompareMatching<A, G, G["keys"]>;

type CompareMatching<A extends Member, G extends Member, Keys> = Keys extends unknown
  ? FieldPairs<Extract<A, { keys: Keys }>["fields"], Extract<G, { keys: Keys }>["fields"]>
  : never;

type FieldPairs<A, G, Key = keyof A & keyof G> = Key extends keyof A & keyof G ? Pair<A[Key], G[Key]> : never;

interface Member<Keys = unknown, Fields = unknown> {
  keys: Keys;
  fields: Fields;
}

/** One set is assignable to another only if the two are equal. */
interface KeySet<in out Keys> {
  has: (key: Keys) => Keys;
}

type Members<Fields, Tagged> = Fields extends unknown ? Member<KeySet<Keys<Fields, Tagged>>, Fields> : never;

/** The keys of an object. With `Tagged`, as in a union, its primitive fields count as keys too. */
type Keys<Fields, Tagged, Key = keyof Fields> = Key extends keyof Fields & string
  ? | (Empty extends Pick<Fields, Key> ? `${Key}?` : Key)
    | (Tagged extends true ? Tag<Key, Fields[Key]> : never)
  : never;

type Tag<Key extends string, T> =
  IsUnknown<T> extends true ? never : [Objects<T>] extends [never] ? `${Key}=${Primitives<T>}` : never;

/** The members of `T` that hold no other type, as strings. An enum member and its value give the same string. */
type Primitives<T> = IsUnknown<T> extends true ? "unknown" : PrimitiveName<T>;

type PrimitiveName<T> = T extends null | undefined | void
  ? // Without strictNullChecks the compiler drops these from most types, so they cannot count.
    undefined extends string
    ? never
    : T extends null
      ? "null"
      : "undefined"
  : T extends string
    ? `string ${Unbranded<T, string>}`
    : T extends number
      ? `number ${Unbranded<T, number>}`
      : T extends bigint
        ? `bigint ${Unbranded<T, bigint>}`
        : T extends boolean
          ? `${Unbranded<T, boolean>}`
          : T extends symbol
            ? "symbol"
            : never;

type Unbranded<T, Base> = T extends object ? Base : T;

/** Each member of `T` that is an object, as an object with one field for each type that it holds. */
type Objects<T> = IsUnknown<T> extends true ? never : FieldsOf<T>;

type FieldsOf<T> = T extends string | number | bigint | boolean | symbol | null | undefined | void
  ? never
  : T extends readonly unknown[]
    ? "0" extends keyof T
      ? Properties<Pick<T, keyof T & `${number}`>> & { element: RestElement<T> }
      : { element: T[number] }
    : T extends Function // eslint-disable-line @typescript-eslint/no-unsafe-function-type -- constructors too
      ? { function: never }
      : T extends Date
        ? { date: never }
        : T extends Uint8Array
          ? { bytes: never }
          : T extends UrlShape
            ? { url: never }
            : T extends ReadonlyMap<infer Key, infer Value>
              ? { key: Key; value: Value }
              : T extends ReadonlySet<infer Member>
                ? { member: Member }
                : Properties<T>;

type RestElement<T extends readonly unknown[]> = number extends T["length"]
  ? "0" extends keyof T
    ? T extends readonly [unknown?, ...infer Rest]
      ? unknown[] extends Rest
        ? T[number]
        : RestElement<Rest>
      : T[number]
    : T[number]
  : never;

/** An index signature becomes a field, since in `keyof` it would hide the named properties. */
type Properties<T> = Resolved<{ [Key in keyof T as FieldName<Key>]: T[Key] }>;
/** The compiler renames all keys again for each `keyof`, which takes quadratic time. A plain copy avoids that. */
type Resolved<T> = Pick<T, keyof T>;

type FieldName<Key> = Key extends string | number
  ? Empty extends Record<Key, 0>
    ? `[${Key extends string ? "string" : "number"}]`
    : `.${Key}`
  : never;

type Empty = Record<never, never>;
type Differs<A, B> = [A, B] extends [B, A] ? never : "differs";
type IsUnion<T, All = T> = true extends (T extends unknown ? ([All] extends [T] ? false : true) : never)
  ? true
  : false;
// Without strictNullChecks, `unknown` is also assignable to `{}`.
type IsUnknown<T> = 0 extends 1 & T
  ? true
  : unknown extends T
    ? [Extract<T, object>] extends [never]
      ? true
      : false
    : false;
