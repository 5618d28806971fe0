import { describe, expect, test } from "@jest/globals";
import { toToolBox } from "toolcrib";
import { generated, IMPORTS, projectOf, toolboxOf } from "./generated-tools.js";

describe("a signature", () => {
  const tools = toolboxOf(
    `const LIMIT = 20; let changing = 1;
     enum Unit { C = "c", F = "f" }
     interface Tree { children: Tree[] }`,
    () => [
      `/**
        * Get the forecast.
        *
        * Mail help@example.com, or ask @alice or @max today.
        * @param city - City name, such as "Oslo".
        * @param {number} [days=3] How far. @maximum 14
        * @returns The forecast.
        */
       @tool forecast(city: string, /** In days. @minimum 1 */ days: Int = 3) { return [city, days]; }`,
      "@tool defaults(a = LIMIT, b = Unit.F, c = -1.5, d = ['x'], e = 5n, f = changing, g?: 1) { return [a, b, c, d, e, f, g]; }",
      `/** @param query.text What to find.
        * @param query.typo Nothing.
        * @param gone Nothing. */
       @tool sole(context: ToolContext, query: { text: string }) { return [query, typeof context.signal]; }`,
      "@tool optional(filter?: { status: string; /** @default 5 */ limit?: number }) { return [filter]; }",
      "@tool computed(filter: { at?: number } = { at: changing }) { return filter; }",
      "@tool tree(root: Tree) { return root; }",
      "@tool record(scores: Record<string, number>) { return scores; }",
      "@tool union(key: { id: 1 } | { name: 1 }) { return key; }",
      "@tool empty(nothing: {}) { return nothing; }",
      "@tool inferred(page = { size: 10, sort: 'name' }) { return page; }",
      "@tool pattern({ text, limit = 10 }: { text: string; limit?: Int }) { return [text, limit]; }",
      "/** @param range From and to. */ @tool patterns([from, to]: [1, 2], { a }: { a: 3 }) { return [from, to, a]; }",
      "@tool rest(first: string, ...others: Int[]) { return [first, others]; }",
      "@tool renamed(/** @rename user_id */ userId: string, /** @rename the_filter */ filter?: { a: 1 }) { return userId; }",
      "@tool proto(value: { __proto__: string }) { return Object.entries(value); }",
      "@tool unread(/** @nullable */ a: number, /** @default the current user */ b?: string) { return b; }",
    ],
  );
  const schemaOf = (name: string) => tools.definition(name).parameters;
  const got = async (name: string, args: unknown) => {
    const result = await tools.call(name, args);
    return result.ok ? result.value : result.error.kind;
  };

  test("is described by its comment, its @param tags and its parameters' comments", () => {
    expect(tools.definition("forecast").description).toBe(
      "Get the forecast.\n\nMail help@example.com, or ask @alice or @max today.\n\nReturns: The forecast.",
    );
    expect(schemaOf("forecast")).toEqual({
      type: "object",
      properties: {
        city: { type: "string", description: 'City name, such as "Oslo".' },
        days: { type: "integer", description: "How far. In days.", minimum: 1, maximum: 14, default: 3 },
      },
      required: ["city"],
      additionalProperties: false,
    });
  });

  test("shows the defaults that are certain, and requires no defaulted parameter", async () => {
    const shown = Object.values<{ default?: unknown }>(schemaOf("defaults").properties).map(
      (each) => each.default,
    );
    expect(shown).toEqual([20, "f", -1.5, ["x"], "5", undefined, undefined]);
    expect(await got("defaults", {})).toEqual([20, "f", -1.5, ["x"], 5n, 1, undefined]);
  });

  test("has a sole object as its arguments, and hides the context", async () => {
    expect(schemaOf("sole").properties).toEqual({ text: { type: "string", description: "What to find." } });
    expect(await got("sole", { text: "a" })).toEqual([{ text: "a" }, "object"]);
    expect(await got("empty", {})).toEqual({});
  });

  test("lets an optional sole object be left out whole, but not in part", async () => {
    expect(await got("optional", {})).toEqual([undefined]);
    expect(await got("optional", { status: "a" })).toEqual([{ status: "a", limit: 5 }]);
    expect(await got("optional", { limit: 1 })).toBe("invalid-arguments");
    expect(await got("computed", {})).toEqual({ at: 1 });
  });

  test("keeps an object root when the sole object is recursive", () => {
    expect(schemaOf("tree")).toMatchObject({
      type: "object",
      properties: { children: { items: { $ref: "#/$defs/Tree" } } },
    });
  });

  test("keeps a sole record or union under its name", async () => {
    expect(await got("record", { scores: { a: 1 } })).toEqual({ a: 1 });
    expect(await got("union", { key: { id: 1 } })).toEqual({ id: 1 });
  });

  test("takes a sole object's type and defaults from its default value", async () => {
    expect(await got("inferred", {})).toEqual({ size: 10, sort: "name" });
    expect(await got("inferred", { size: "a" })).toBe("invalid-arguments");
  });

  test("may destructure", async () => {
    expect(schemaOf("pattern").properties.limit).toEqual({ type: "integer", default: 10 });
    expect(await got("pattern", { text: "a" })).toEqual(["a", 10]);
    expect(await got("patterns", { range: [1, 2], options: { a: 3 } })).toEqual([1, 2, 3]);
  });

  test("spreads a rest parameter", async () => {
    expect(await got("rest", { first: "a", others: [1, 2] })).toEqual(["a", [1, 2]]);
    expect(await got("rest", { first: "a" })).toEqual(["a", []]);
    expect(await got("rest", { first: "a", others: [1.5] })).toBe("invalid-arguments");
  });

  test("goes by @rename on the wire", async () => {
    expect(Object.keys(schemaOf("renamed").properties)).toEqual(["user_id", "the_filter"]);
    expect(await got("renamed", { user_id: "a" })).toBe("a");
  });

  test("checks a property named __proto__ like any other", async () => {
    expect(await got("proto", JSON.parse('{"__proto__":"a"}'))).toEqual([["__proto__", "a"]]);
    expect(await got("proto", JSON.parse('{"__proto__":1}'))).toBe("invalid-arguments");
    expect(await got("proto", {})).toBe("invalid-arguments");
  });

  test("warns of comments that have no effect, and fills in no prose", async () => {
    const warnings = tools.warnings().join("\n");
    expect(warnings).toMatch(/`@param gone` names no parameter of tool `sole`/);
    expect(warnings).toMatch(/names no property `typo`/);
    expect(warnings).toMatch(/`@nullable` is not a tag .* `\| null`/);
    expect(warnings).toMatch(/`@default` has no JSON value/);
    expect(await got("unread", { a: 0 })).toBeUndefined();
  });
});

test("comments and types come from a base class, an interface, a constant and a function type", async () => {
  const { exports } = await generated({
    "main.ts": `${IMPORTS}
      abstract class Store<T> {
        /** Adds one. */ @tool add(item: T) {}
        /** Finds one.
         * @param id Its id. */
        @tool find(/** @minimum 1 */ id: number) {}
      }
      interface Clearing { /** Clears all. */ clear(): void }
      @toolbox export class Counts extends Store<Int> implements Clearing {
        @tool override find(key: number) {}
        @tool clear() {}
      }
      /** Doubles.
       * @param n A number. */
      export const double = functionTool((n: number) => n * 2);
      /** Halves. */
      const halve: (n: Int) => number = (n) => n / 2;
      export const half = functionTool(halve);
      export const list = schemaOf<Int[]>();`,
  });
  const definitions = toToolBox([new exports.Counts(), exports.double, exports.half]).definitions();
  expect(
    Object.fromEntries(definitions.map((each) => [each.description, each.parameters.properties])),
  ).toEqual({
    "Adds one.": { item: { type: "integer" } },
    "Finds one.": { key: { type: "number", description: "Its id.", minimum: 1 } },
    "Clears all.": {},
    "Doubles.": { n: { type: "number", description: "A number." } },
    "Halves.": { n: { type: "integer" } },
  });
  expect(exports.list["~standard"].jsonSchema.input({ target: "draft-2020-12" })).toEqual({
    type: "array",
    items: { type: "integer" },
  });
});

test("schemas do not move with line ends, strictness, or what the compiler met first", async () => {
  const source = (earlier: string) => `${IMPORTS}
    const sort = (up: boolean) => (up ? "up" : "down");
    interface User { name: string; id: number; mail: string }
    type Shape = { kind: "square" } | { kind: "circle" };
    @toolbox export class Earlier { /** First. */ @tool first(${earlier}) {} }
    @toolbox export class Later {
      /**
       * Two
       * lines.
       * @param a Two
       *   lines. @minLength 1
       */
      @tool run(a: "up" | "down" | null, b: ReturnType<typeof sort>, c: Omit<User, "mail">,
        d: Record<"up" | "down", 1>, e: Shape, f?: Capitalize<keyof User>) {}
    }`;
  const later = async (text: string, options = {}) => {
    const project = projectOf({ "main.ts": text }, options);
    await project.generate();
    return JSON.stringify(project.schemas("main.tools.ts").Later);
  };
  const plain = await later(source(""));
  const edited = source('x: "down" | "id" | "Mail", y: "Id" | "circle"').replaceAll("\n", "\r\n");
  expect(await later(edited, { strict: false })).toBe(plain);
  const { c, d } = JSON.parse(plain).tools[0].parameters.properties;
  expect([c.required, d.required]).toEqual([
    ["name", "id"],
    ["up", "down"],
  ]);
});
