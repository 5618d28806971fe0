import { describe } from "@jest/globals";
import { testRefusals, testTypes } from "./generated-tools.js";

const ALIASES = `
type Id = Int;
/** @format email */ type Email = string;
/** @format uuid */ type Uuid = string;
/** @minItems 1 */ type Tags = string[];
interface Holder<T> { value: T; next?: this }
interface Counter extends Holder<Int> {}
interface User { /** @minimum 0 */ age: Int; /** @default 10 */ size?: number }
type DeepPartial<T> = T extends (infer U)[] ? DeepPartial<U>[] : T extends object ? { [K in keyof T]?: DeepPartial<T[K]> } : T;
type OneOf<T> = { [K in keyof T]: { kind: K; value: T[K] } }[keyof T];
type Brand<T, B> = T & { __brand: B };
declare function count(limit: Int): Promise<{ n: Int }>;
declare class Meter { constructor(start: Int); total: Int }
declare function pick(/** @maximum 0 */ n: number): number;
declare function pick(n: Int, m?: 0): Int;
function twice(n: number): number;
function twice(n: Int, m?: 0): Int;
function twice(n: unknown) { return n; }
interface Api { save(n: number): void; save(n: Int, m?: 0): void }
interface Handler<T> { (n: T): T }
interface Counting extends Handler<Int> { (s: string): string }
interface Factory { (n: number): void; new (n: Int): Meter }
class Gauge { constructor(n: number); constructor(n: Int, m?: 0); constructor(n: unknown) {} }
declare class Dial extends Meter {}
type FirstOfTwo<F> = F extends { (n: infer A): unknown; (...rest: never[]): unknown } ? A : never;
declare function both(n: Int): void;
declare function both(): void;
type AfterFirst<F> = F extends (first: never, ...rest: infer R) => unknown ? R : never;
declare function wrap<T>(item: T): T[];
const half = () => 1 / 2;
declare namespace Limits { const most: Int }
declare class Registry { static size: Int }
type Event = { kind: "a"; value: Int } | { kind: "b"; value: number };
interface Message<K, V> { kind: K; value: V }
type Inferred<E, K> = E extends { kind: K; "value": infer V } ? V : never;
type Named<E, K> = E extends Message<K, infer V> ? V : never;
type Paired<E, K> = E extends readonly [K, infer V] ? V : never;
type Extracted<E extends Event, K> = Extract<E, { kind: K }>["value"];
type Excluded<E extends Event, K> = Exclude<E, { kind: K }>["value"];
type Held<T> = T extends Holder<infer V> ? V : never;
type Listener<T> = (value: T) => void;
type Heard<T> = T extends Listener<infer V> ? V : never;
type Values<T> = T extends Record<string, infer V> ? V : never;
type Indexed<T> = T extends { [key: string]: infer V } ? V : never;
type Item<T> = T extends Iterable<infer V> ? V : never;
type Guarded<T> = T extends (value: unknown) => value is infer V ? V : never;
type Prefixed<T> = { [K in keyof T as \`my_\${K & string}\`]: T[K] };
type Path<T, P> = P extends \`\${infer K}.\${infer Rest}\` ? Path<T[K & keyof T], Rest> : T[P & keyof T];
enum Mode { Fast = "fast", Slow = "slow" }
`;

const whole = (wrap: (n: number) => unknown) => ({ pass: [wrap(1)], fail: [wrap(1.5)] });

describe("a tag on an alias holds wherever the alias is used", () => {
  testTypes(
    `import type { Percent } from "./percent.js";${ALIASES}`,
    {
      Int: { ...whole((n) => n), schema: { type: "integer" } },
      Id: whole((n) => n),
      Percent: { pass: [0, 100], fail: [101, 0.5] },
      "Int[]": whole((n) => [n]),
      "Readonly<Array<Int>>": whole((n) => [n]),
      "[number, Int?]": whole((n) => [0.5, n]),
      "Int | null": { pass: [1, null], fail: [1.5] },
      "Int | number": { pass: [1.5], fail: ["a"] },
      'Email | Uuid | "none"': {
        pass: ["a@b.co", "123e4567-e89b-12d3-a456-426614174000", "none"],
        fail: ["a"],
      },
      'Brand<Int, "id">': whole((n) => n),
      "Partial<{ n: Int }>": whole((n) => ({ n })),
      "Record<string, Int>": whole((n) => ({ n })),
      'Record<"n", Int> & { m: number }': whole((n) => ({ n, m: 0.5 })),
      "Record<Email, 1>": { pass: [{ "a@b.co": 1 }], fail: [{ a: 1 }] },
      'Record<Email | "all", 1>': { pass: [{ "a@b.co": 1, all: 1 }], fail: [{ a: 1 }] },
      "Record<Email | `id-${string}`, 1>": { pass: [{ "a@b.co": 1, "id-a": 1 }], fail: [{ a: 1 }] },
      'Map<Email | "all", 1>': { gets: [[{ all: 1 }, new Map([["all", 1]])]], fail: [{ a: 1 }] },
      "Record<Int, 1>": whole((n) => ({ [n]: 1 })),
      "Set<Int>": { gets: [[[1], new Set([1])]], fail: [[1.5]] },
      "Map<string, Int>": { gets: [[{ n: 1 }, new Map([["n", 1]])]], fail: [{ n: 1.5 }] },
      "`${Int}px`": whole((n) => `${n}px`),
      "[Holder<number>, Holder<Int>]": whole((n) => [{ value: 0.5 }, { value: 1, next: { value: n } }]),
      Counter: whole((value) => ({ value })),
      'User["age"]': { pass: [0], fail: [-1, 1.5] },
      "NonNullable<Int | null>": whole((n) => n),
      "Exclude<Int | string, string>": whole((n) => n),
      "Parameters<typeof count>[0]": whole((n) => n),
      "Awaited<ReturnType<typeof count>>": whole((n) => ({ n })),
      "ConstructorParameters<typeof Meter>": whole((n) => [n]),
      // Of several signatures, the compiler infers from the last.
      "Parameters<typeof pick>[0]": whole((n) => n),
      "ReturnType<typeof pick>": whole((n) => n),
      "Parameters<typeof twice>": whole((n) => [n]),
      'Parameters<Api["save"]>[0]': whole((n) => n),
      "Parameters<((n: Percent) => void) & ((n: Int) => void)>[0]": { pass: [101], fail: [1.5] },
      "Parameters<Handler<Int>>[0]": whole((n) => n),
      "ReturnType<Counting>": whole((n) => n),
      "Parameters<Factory>[0]": { pass: [1.5], fail: ["a"] },
      "ConstructorParameters<Factory>[0]": whole((n) => n),
      "ConstructorParameters<typeof Gauge>[0]": whole((n) => n),
      "ConstructorParameters<typeof Dial>[0]": whole((n) => n),
      "FirstOfTwo<typeof both>": whole((n) => n),
      "ReturnType<typeof wrap<Int>>": whole((n) => [n]),
      '(typeof Limits)["most"]': whole((n) => n),
      '(typeof Registry)["size"]': whole((n) => n),
      'Prefixed<User>["my_age"]': whole((n) => n),
      'Inferred<Event, "a">': whole((n) => n),
      'Inferred<Event, "b">': { pass: [1.5], fail: ["a"] },
      'Named<Event, "a">': whole((n) => n),
      'Paired<["a", Int] | ["b", number], "a">': whole((n) => n),
      'Extracted<Event, "a">': whole((n) => n),
      'Extracted<Event, "b">': { pass: [1.5], fail: ["a"] },
      'Excluded<Event, "b">': whole((n) => n),
      'Excluded<Event, "a">': { pass: [1.5], fail: ["a"] },
      "Held<Counter>": whole((n) => n),
      "Held<{ value: Int }>": whole((n) => n),
      "Heard<(n: Int) => void>": whole((n) => n),
      "Values<{ a: Int }>": whole((n) => n),
      "Indexed<Record<string, Int>>": whole((n) => n),
      "Item<Int[]>": whole((n) => n),
      "Item<Set<Int>>": whole((n) => n),
      "Guarded<(value: unknown) => value is Int>": whole((n) => n),
      'Required<Path<{ a: { user: User } }, "a.user">>': {
        pass: [{ age: 1, size: 1 }],
        fail: [{ age: 1.5, size: 1 }],
      },
      "Readonly<{ [K in keyof User]: ReturnType<typeof half> }>": { pass: [{ age: -1.5 }], fail: [{}] },
      'InstanceType<typeof Meter>["total"]': whole((n) => n),
      "OneOf<{ a: number; b: Int }>": {
        pass: [
          { kind: "a", value: 1.5 },
          { kind: "b", value: 1 },
        ],
        fail: [{ kind: "b", value: 1.5 }],
      },
      "DeepPartial<{ users: User[]; tags: Tags }>": {
        pass: [{ users: [{ age: 1 }], tags: ["a"] }],
        fail: [{ users: [{ age: 1.5 }] }, { users: [{ age: -1 }] }, { tags: [] }],
      },
      "{ [K in keyof User]: number }": { pass: [{ age: -1.5 }], fail: [{}] },
      "{ [K in keyof User]: User[K][] }": { pass: [{ age: [1] }], fail: [{ age: [-1] }] },
      User: { gets: [[{ age: 1 }, { age: 1, size: 10 }]], fail: [{ age: -1 }] },
      // An update must not be given a value that nobody sent.
      "Partial<User>": { pass: [{ age: 1 }], fail: [{ age: -1 }] },
      "{ /** @minimum 1 @exclusiveMaximum 9 @multipleOf 2 */ n: number | null }": {
        pass: [{ n: 2 }, { n: null }],
        fail: [{ n: 0 }, { n: 3 }, { n: 10 }],
      },
      "{ /** @maximum 500 @minimum 50 */ n: Percent }": { pass: [{ n: 50 }], fail: [{ n: 49 }, { n: 101 }] },
      "{ /** @minLength 2 @maxItems 1 @uniqueItems */ s: string | string[] }": {
        pass: [{ s: "ab" }, { s: ["a"] }],
        fail: [{ s: "a" }, { s: ["a", "b"] }],
      },
      "{ /** @pattern ^[a-z @]+@\\w+\\.com$ @maxLength 12 */ s: string }": {
        pass: [{ s: "a @b@c.com" }],
        fail: [{ s: "a@b-com" }, { s: "aaaaaaaaaa@b.com" }],
      },
      "{ /** @pattern b$ */ s: `a${string}` }": { pass: [{ s: "ab" }], fail: [{ s: "a" }, { s: "b" }] },
      "{ /** @minProperties 1 */ o: { a?: 1 } }": { pass: [{ o: { a: 1 } }], fail: [{ o: {} }] },
      '{ /** @default Mode.Slow */ a?: Mode; /** @default fast */ b?: Mode; /** @default "a @minimum" */ c?: string }':
        {
          gets: [[{}, { a: "slow", b: "fast", c: "a @minimum" }]],
          fail: [{ a: "Slow" }],
        },
      "{ /** Ask @alice. @example 5 @example 'b' @deprecated Use {@link Mode}. */ s?: string }": {
        pass: [{}],
        fail: [{ s: 5 }],
        schema: {
          type: "object",
          properties: {
            s: {
              type: "string",
              description: "Ask @alice. Deprecated: Use Mode.",
              deprecated: true,
              examples: ["5", "b"],
            },
          },
          additionalProperties: false,
        },
      },
    },
    {
      "percent.ts":
        'import type { Int } from "toolcrib";\n/** @minimum 0 @maximum 100 */\nexport type Percent = Int;',
    },
  );
});

describe("a type that tags cannot be followed through", () => {
  const declarations = `${ALIASES}
     interface Order { buyer: User; note: { text: string } }
     interface Report { age: Path<Order, "buyer.age"> }`;

  describe("stops the build where a tag for its kind of value went in", () => {
    testRefusals(declarations, {
      '(a: Path<Order, "buyer.age">)': /may lack one such as the `@\w+` at .*Write the type out/s,
      "(a: { reports: Report[] })": /`reports\[\]\.age` .* may lack/,
      "(a: AfterFirst<(id: Int, n: number) => void>)": /may lack one such as the `@integer`/,
    });
  });

  describe("builds elsewhere", () => {
    testTypes(declarations, {
      'Path<Order, "note.text">': { pass: ["a"], fail: [1] },
      'Path<{ a: { b: number } }, "a.b">': { pass: [1.5], fail: ["a"] },
    });
  });
});

describe("a tag that is wrong stops the build", () => {
  const declarations = `${ALIASES}
    type Tail<T> = T extends [unknown, ...infer Rest] ? Rest : never;`;
  testRefusals(declarations, {
    "(/** @minimum 1 */ a: string)": /`@minimum` cannot apply to .*string/,
    "(/** @integer */ a: number[])": /`@integer` cannot apply .* alias/,
    "(/** @minLength 1 */ a: unknown)": /`@minLength` cannot apply/,
    "(/** @minimum 1 */ a: bigint)": /cannot apply to a `bigint`/,
    "(/** @format email */ a: Date)": /cannot apply to a `Date`/,
    "(/** @minimum one */ a: number)": /needs a number, not `one`/,
    "(/** @maxLength 1.5 */ a: string)": /needs a whole number/,
    "(/** @minimum 2 @maximum 1 */ a: number)": /leaves no value/,
    "(/** @pattern ^a\\-b$ */ a: string)": /not a valid regular expression with the `u` flag/,
    "(/** @pattern /^a$/i */ a: string)": /delimiters/,
    "(/** @pattern ^a$ lower case */ a: string)": /text after/,
    "(/** @format phone */ a: string)": /unknown format, `phone`.*email/,
    "(/** @default 1.5 */ a?: Int)": /`@default` 1.5 breaks its own schema/,
    "(/** @maximum 2 */ a = 5)": /default 5 breaks its own schema/,
    "(/** @default 2 */ a = 3)": /contradicts the default in the code/,
    "(a: { /** @rename b */ c: 1 })": /`@rename` only applies to a parameter/,
    "(/** @rename b */ a: 1, b: 1)": /is sent as `b`, and so is another/,
    "(a: Tail<[string, Int]>)": /tags .* cannot be followed/,
    "(a: AfterFirst<(id: string, n: Int) => void>)": /tags .* cannot be followed/,
    "(a: Tail<Parameters<(id: string, n: Int) => void>>)": /tags .* cannot be followed/,
    "(a: Record<Email | number, 1>)": /keys that cannot be turned into exact patterns/,
  });
});
