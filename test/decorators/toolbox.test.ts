import { describe, expect, test } from "@jest/globals";
import { functionTool, schemaOf, defineTool, ToolBoxSet, toToolBox } from "toolcrib";
import { names } from "../call/tools.js";
import { load, schemasFor } from "./compile.js";

const text = async (source, name, args?, options?) =>
  (await toToolBox(source).call(name, args, options)).text;
const notReady = (words) =>
  expect.objectContaining({
    kind: "definitions-not-ready",
    message: expect.stringMatching(new RegExp(`${words}.*npx toolcrib generate`)),
  });

function thrownBy(work) {
  try {
    work();
  } catch (error) {
    return error;
  }
}

const BASE = `
  @toolbox(schemasFor("send = transfer(payee, amount)", "balance()"))
  export class Bank {
    #balance = 100;
    @tool({ name: "send", needsApproval: (payee, amount) => amount > 50, annotations: { destructive: true } })
    async transfer(payee, amount) { return this.#balance -= amount; }
    @tool balance() { return this.#balance; }
    secret() { return "secret"; }
  }`;

describe.each(["standard", "experimental"])("%s decorators", (dialect) => {
  test("call sync and async methods on their own instance", async () => {
    const { Bank } = load(dialect, BASE);
    const [first, second] = [new Bank(), new Bank()];
    expect(await text(first, "send", { amount: 30, payee: "Kim" })).toBe("70");
    expect([await text(first, "balance"), await text(second, "balance")]).toEqual(["70", "100"]);
  });

  test.each(["secret", "transfer", "constructor", "toString", "__proto__"])("never call %s", async (name) => {
    const { Bank } = load(dialect, BASE);
    expect((await toToolBox(new Bank()).call(name)).error.kind).toBe("not-found");
  });

  test("add no named member", () => {
    const { Bank } = load(dialect, BASE);
    expect(Object.getOwnPropertyNames(Bank.prototype)).toEqual([
      "constructor",
      "transfer",
      "balance",
      "secret",
    ]);
    expect(Reflect.ownKeys(new Bank())).toEqual([]);
  });

  test.each(["standard", "experimental"])(
    "keep the options of a parent compiled as %s, and leave it alone",
    async (other) => {
      const { Bank } = load(other, BASE);
      const { Child, Plain } = load(
        dialect,
        `@toolbox(schemasFor("send = transfer(payee, amount)", "balance()", "secret()"))
       export class Child extends Bank {
         @wrap @tool({ description: "Mine.", needsApproval: undefined }) transfer(payee, amount) { return "child"; }
         @tool secret() { return "shared"; }
       }
       export class Plain extends Bank { transfer(payee, amount) { return "plain"; } }`,
        { Bank },
      );
      const child = toToolBox(new Child());
      expect(child.definitions()[0]).toMatchObject({
        name: "send",
        description: "Mine.",
        annotations: { destructive: true },
      });
      expect([
        await text(child, "send", { amount: 1 }),
        await text(new Plain(), "send", { amount: 1 }),
      ]).toEqual(["[child]", "plain"]);
      for (const instance of [new Child(), new Plain()])
        expect(await text(instance, "send", { amount: 60 })).toMatch(/denied/);
      expect(names(toToolBox(new Bank()))).toEqual(["send", "balance"]);
      expect(toToolBox(new Bank()).definitions()[0].description).toBe("About transfer.");
    },
  );

  test.each(["standard", "experimental"])(
    "let an override set an option of a parent compiled as %s",
    async (other) => {
      const { Child } = load(
        dialect,
        `@toolbox(schemasFor("send = transfer(payee, amount)", "balance()"))
       export class Child extends Bank { @tool({ needsApproval: false }) transfer(payee, amount) { return "free"; } }`,
        load(other, BASE),
      );
      expect(await text(new Child(), "send", { amount: 60 })).toBe("free");
    },
  );

  test("take tools from an abstract base, whatever class comes between", async () => {
    const { Leaf } = load(
      dialect,
      `abstract class Root { @tool one() { return 1; } }
       @toolbox(schemasFor("two()")) class Unrelated { @tool two() {} }
       @toolbox(schemasFor("one()")) export class Leaf extends Root {}`,
    );
    expect(await text(new Leaf(), "one")).toBe("1");
  });

  test("run another decorator in either order", async () => {
    const { Both } = load(
      dialect,
      `@toolbox(schemasFor("above(word)", "below(word)"))
       export class Both { @wrap @tool above(word) { return word; } @tool() @wrap below(word) { return word; } }`,
    );
    expect([
      await text(new Both(), "above", { word: "a" }),
      await text(new Both(), "below", { word: "b" }),
    ]).toEqual(["[a]", "[b]"]);
  });

  test("work through a proxy, and from the constructor", async () => {
    const { Early } = load(
      dialect,
      `@toolbox(schemasFor("one()")) export class Early { box = toToolBox(this); @tool one() { return 1; } }`,
    );
    expect([await text(new Early().box, "one"), await text(new Proxy(new Early(), {}), "one")]).toEqual([
      "1",
      "1",
    ]);
  });

  test("keep an override's options when a base constructor registers the instance", async () => {
    const { Prod } = load(
      dialect,
      `@toolbox(schemasFor("wipe()")) class Base { tools = new ToolBoxSet(this); @tool wipe() {} }
       @toolbox(schemasFor("wipe()")) export class Prod extends Base { @tool({ needsApproval: true }) wipe() {} }`,
    );
    for (const source of [new Prod().tools, new Prod()]) expect(await text(source, "wipe")).toMatch(/denied/);
  });

  test("pass nothing for an absent parameter that objects inherit", async () => {
    const { Odd } = load(
      dialect,
      `@toolbox(schemasFor("odd(constructor, __proto__)")) export class Odd { @tool odd(constructor, __proto__) { return [constructor, __proto__].map((it) => typeof it); } }`,
    );
    expect(await text(new Odd(), "odd")).toBe('["undefined","undefined"]');
  });

  test.each([
    ["never generated", "@toolbox", "@tool move(from, target) {}", "has no generated schemas"],
    [
      "never generated, with parentheses",
      "@toolbox()",
      "@tool move(from, target) {}",
      "has no generated schemas",
    ],
    ["short of a tool", undefined, "@tool move(from, target) {} @tool copy() {}", "lack the tool `copy`"],
    ["left with a lost tool", undefined, "move(from, target) {}", "`move` is no longer a tool"],
    ["behind a new name", undefined, '@tool({ name: "mv" }) move(from, target) {}', "now named `mv`"],
    [
      "behind a new order",
      undefined,
      "@tool async move(target = f(1, ')'), /* , */ from) {}",
      "`target` of tool `move` has moved",
    ],
    [
      "behind an inserted parameter",
      undefined,
      "@tool move({ a, b }, from, target) {}",
      "`from` of tool `move` has moved",
    ],
    ["behind a new order under a wrapper", undefined, "@wrap @tool move(target, from) {}", "has moved"],
  ])(
    "refuse schemas that are %s",
    (_, link = '@toolbox(schemasFor("move(from, target)"))', members, words) => {
      const { Files } = load(dialect, `${link} export class Files { ${members} }`);
      expect(thrownBy(() => new ToolBoxSet([new Files()]))).toEqual(notReady(words));
    },
  );

  test.each(["b, a", "a = /,/.test('') ? `${1},` : 2, b", "renamed, b"])(
    "take the parameters (%s) for no sign of staleness",
    (list) => {
      const { Files } = load(
        dialect,
        `@toolbox(schemasFor("move(a, b)")) export class Files { @tool move(${list}) {} }`,
      );
      expect(names(toToolBox(new Files()))).toEqual(["move"]);
    },
  );

  test("refuse a newer format", () => {
    const { Files } = load(dialect, "@toolbox({ format: 4 }) export class Files { @tool move() {} }");
    expect(() => toToolBox(new Files())).toThrow(/format 4.*Upgrade toolcrib/);
  });

  test.each(["@tool static run() {}", "@tool run = () => {};"])("refuse %s", (member) => {
    expect(() => load(dialect, `export class Bad { ${member} }`)).toThrow(/cannot mark `run`/);
  });

  test("say so when given the class and not an instance", () => {
    expect(() => toToolBox(load(dialect, BASE).Bank)).toThrow(/new Bank/);
  });
});

describe("functionTool", () => {
  const [generated] = schemasFor("greet(greeting, person)").tools;
  const schema = { format: 1, ...generated };

  test("calls the function, with its options", async () => {
    const greet = functionTool(schema, (greeting, person) => `${greeting}, ${person}`, {
      name: "hello",
      needsApproval: (_, person) => person === "boss",
    });
    expect(greet.definition).toMatchObject({ name: "hello", description: "About greet." });
    expect(await text([greet], "hello", { person: "Kim", greeting: "Hi" })).toBe("Hi, Kim");
    expect((await greet.call({ person: "boss" })).error.kind).toBe("denied");
  });

  test("fails on registration if it is unlinked or stale, and still answers a call", async () => {
    const unlinked = functionTool(function greet() {});
    expect(thrownBy(() => toToolBox(unlinked))).toEqual(notReady("`greet` has no generated schemas"));
    expect((await unlinked.call({}, { onError() {} })).error.kind).toBe("definitions-not-ready");
    expect(thrownBy(() => toToolBox(functionTool(schema, (person, greeting) => greeting + person)))).toEqual(
      notReady("has moved"),
    );
  });
});

describe("schemaOf", () => {
  const pair = { type: "array", prefixItems: [{ type: "string", format: "date" }], items: false };
  const generated = {
    format: 1,
    parameters: { type: "object", properties: { pair, n: { type: "integer", default: 1 } } },
    conversions: { "/properties/pair/prefixItems/0": "date" },
  };

  test("is a Standard Schema that converts, and repairs nothing", async () => {
    const { validate } = schemaOf(generated)["~standard"];
    expect(await validate({ pair: ["2030-01-31"] })).toEqual({
      value: { pair: [new Date("2030-01-31")], n: 1 },
    });
    expect(await validate({ n: "1" })).toEqual({
      issues: [{ path: ["n"], message: 'expected an integer; got "1"' }],
    });
    expect((await validate("{}")).issues).toHaveLength(1);
  });

  test("gives a fresh JSON Schema in the draft that is asked for", () => {
    const { input } = schemaOf(generated)["~standard"].jsonSchema;
    expect(input({ target: "draft-07" }).properties.pair).toEqual({
      type: "array",
      items: pair.prefixItems,
      additionalItems: false,
    });
    expect(input({ target: "draft-2020-12" })).toEqual(generated.parameters);
  });

  test("fails on registration if it is unlinked", () => {
    expect(
      thrownBy(() => defineTool({ name: "t", description: "", parameters: schemaOf(), execute() {} })),
    ).toEqual(notReady("schemaOf"));
  });
});
