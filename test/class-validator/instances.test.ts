import { describe, expect, test } from "@jest/globals";
import { dtoProject, dtoTools, IMPORTS } from "./dto-project.js";

const IBAN = "DE89370400440532013000";

describe("a DTO", () => {
  const tools = dtoTools(
    `import type { Order, Payee } from "./order.js";
     import type Query from "./query.js";
     export let checks = 0;
     class Note { @v.ValidateBy({ name: "counted", validator: { validate: () => ++checks > 0 } }) text: string }
     class Folder { @v.ValidateNested({ each: true }) notes: Note[]; children?: Folder[] }
     class Card { readonly kind = "card"; @v.IsCreditCard() number: string }
     class Cash { readonly kind = "cash"; @v.IsIn(["EUR"]) currency = "EUR" }
     class Method {} class Wire extends Method { @v.IsIBAN() iban: string }
     class Payment { @Type(() => Method) method: Wire }
     class Rich {
       @v.IsDate() at: Date; @v.IsDateString() day: Date; link: URL; ids: Set<bigint>; byName: Map<string, Note>;
       extra: Record<string, number>;
     }
     class Account { @Expose({ name: "user_id" }) @v.IsInt() userId: number; @Expose() role = "user"; @Exclude() admin = false }
     @Exclude() class Strict { @Expose() @v.IsString() shown: string; hidden?: string }
     class Plain { size = 10; /** @minimum 1 */ page = 0; at = new Date() }`,
    {
      order: "order: Order",
      two: "payees: Readonly<Payee>[], other?: 1",
      query: "query: Query",
      folder: "folder: Folder",
      pay: "method: Card | Cash",
      payment: "payment: Payment",
      rich: "rich: Rich",
      account: "account: Account",
      strict: "strict: Strict",
      plain: "plain: Plain",
      maybe: "payee?: Payee",
    },
    {
      "order.ts": `import { IsIBAN, IsInt, IsUppercase, ValidateNested } from "class-validator";
        import { Transform, Type } from "class-transformer";
        class Line { @IsUppercase() sku: string }
        export class Payee { @IsIBAN() iban: string }
        export class Order {
          @Transform(({ value }) => value * 100) @IsInt() amount = 500;
          @ValidateNested({ each: true }) @Type(() => Line) lines: Line[] = [];
          payee?: Payee;
          id = Math.random();
          private secret = 1;
          get count() { return this.lines.length; }
          toJSON() { return {}; }
          total() { return this.amount * this.secret; }
        }`,
      "query.ts": `import { Transform } from "class-transformer";
        import { IsNotIn } from "class-validator";
        export default class Query {
          @Transform(({ value }) => value === "true") active?: boolean;
          @Transform(({ value }) => value.split(",")) tags?: string[];
          @Transform(({ value }) => JSON.parse(value)) filter?: Filter;
        }
        export class Filter { @IsNotIn([2]) a: number }`,
    },
  );

  test("reaches the method as an instance, with its methods and nested instances", async () => {
    const order = await tools.got("order", { amount: 2, lines: [{ sku: "A" }], payee: { iban: IBAN } });
    expect([order, order.lines[0], order.payee].map((each) => each.constructor.name)).toEqual([
      "Order",
      "Line",
      "Payee",
    ]);
    expect([order.total(), order.count]).toEqual([200, 1]);
    expect(Object.keys(tools.schema("order").properties)).toEqual(["amount", "lines", "payee", "id"]);
    expect(tools.warnings).toEqual([]);
  });

  test("keeps its initialisers, which are not transformed", async () => {
    expect(tools.schema("order").required).toBeUndefined();
    expect(await tools.got("order", {})).toMatchObject({ amount: 500, lines: [], id: expect.any(Number) });
  });

  test("is validated at any depth, with the path of each problem", async () => {
    expect(await tools.got("order", { lines: [{ sku: "A" }, { sku: "b" }], payee: { iban: "x" } })).toBe(
      "Invalid arguments for order:\n- lines[1].sku: sku must be uppercase\n- payee.iban: iban must be an IBAN",
    );
    expect(await tools.got("two", { payees: [{ iban: IBAN }, { iban: "x" }] })).toContain("payees[1].iban");
  });

  test("has each validator run once", async () => {
    const folder = { notes: [{ text: "a" }], children: [{ notes: [{ text: "b" }] }] };
    const before = tools.exports.checks;
    expect((await tools.got("folder", folder)).children[0].notes[0].constructor.name).toBe("Note");
    expect(tools.exports.checks - before).toBe(2);
  });

  test("is checked before middleware and approval, and the approver sees what the method gets", async () => {
    const seen: unknown[] = [];
    const policy = {
      middleware: [(call, next) => (seen.push("middleware"), next(call))],
      needsApproval: ({ args }) => args.amount > 100,
      approve: ({ args }) => seen.push(args.amount) > 0,
    };
    await tools.got("order", { payee: { iban: "x" } }, policy);
    expect(seen).toEqual([]);
    expect((await tools.got("order", { amount: 2 }, policy)).amount).toBe(200);
    expect(seen).toEqual(["middleware", 200]);
  });

  test("in a union is of the class that the arguments fit", async () => {
    expect((await tools.got("pay", { method: { kind: "cash" } })).constructor.name).toBe("Cash");
    expect(await tools.got("pay", { method: { kind: "card", number: "1" } })).toContain(
      "must be a credit card",
    );
  });

  test("is of the declared class where @Type names its base", async () => {
    expect(await tools.got("payment", { method: { iban: "x" } })).toContain("must be an IBAN");
  });

  test("gets dates, sets and maps without @Type", async () => {
    const sent = { at: "2026-01-02", day: "2026-01-03", link: "https://example.com/", ids: ["1"] };
    const rich = await tools.got("rich", {
      ...sent,
      byName: { a: { text: "a" } },
      extra: { toString: 1, constructor: 2 },
    });
    expect(rich).toMatchObject({
      at: new Date(sent.at),
      day: new Date(sent.day),
      link: new URL(sent.link),
      ids: new Set([1n]),
    });
    expect(rich.byName.get("a").constructor.name).toBe("Note");
    expect(Object.entries(rich.extra)).toEqual([
      ["toString", 1],
      ["constructor", 2],
    ]);
  });

  test("gives a transform that was written for a query string the text that it expects", async () => {
    expect(await tools.got("query", { active: true, tags: ["a", "b"], filter: { a: 1 } })).toEqual({
      active: true,
      tags: ["a", "b"],
      filter: { a: 1 },
    });
    expect((await tools.got("query", { active: false })).active).toBe(false);
    expect(await tools.got("query", { filter: { a: 2 } })).toContain("filter.a: a should not be one of");
  });

  test("offers no property that class-transformer would drop", async () => {
    expect(Object.keys(tools.schema("account").properties)).toEqual(["userId", "role"]);
    expect(await tools.got("account", { userId: 1 })).toEqual({ userId: 1, role: "user", admin: false });
    expect(Object.keys(tools.schema("strict").properties)).toEqual(["shown"]);
  });

  test("that is optional may be left out", async () => {
    expect(await tools.got("maybe", {})).toBeUndefined();
    expect(await tools.got("maybe", { iban: "x" })).toContain("must be an IBAN");
  });

  test("a class without decorators has the defaults that can be filled in", async () => {
    expect(tools.schema("plain").required).toEqual(["page", "at"]);
    expect((await tools.got("plain", { page: 1, at: "2026-01-02" })).size).toBe(10);
  });
});

describe.each(["@nestjs/swagger", "@nestjs/mapped-types"])("a DTO derived with %s", (library) => {
  const tools = dtoTools(
    `import { IntersectionType, OmitType, PartialType, PickType } from "${library}";
     class Create {
       /** The title. */ @v.MaxLength(3) title: string;
       @v.IsIBAN() iban: string;
       @v.IsIn(["draft", "live"]) status: string = "draft";
       summary() { return this.title; }
     }
     class Page { @v.Min(1) page = 1 }
     class Update extends PartialType(Create) { @v.IsInt() id: number }
     class Picked extends PickType(Create, ["title", "status"] as const) {}
     class Rest extends PartialType(OmitType(Create, ["iban"])) {}
     class Both extends IntersectionType(Picked, Page) {}
     class Longer extends Picked { @v.MaxLength(5) declare title: string }`,
    {
      update: "dto: Update",
      picked: "dto: Picked",
      rest: "dto: Rest",
      both: "dto: Both",
      longer: "dto: Longer",
    },
  );

  test("keeps the keywords, comments and validators", async () => {
    expect(tools.schema("update").properties.title).toEqual({
      type: "string",
      description: "The title.",
      maxLength: 3,
    });
    expect(await tools.got("update", { id: 1, iban: "x" })).toContain("must be an IBAN");
    expect(Object.keys(tools.schema("rest").properties).sort()).toEqual(["status", "title"]);
    expect(await tools.got("both", { title: "a" })).toEqual({ title: "a", status: "draft", page: 1 });
    expect(tools.schema("both").required).toEqual(["title"]);
    expect(tools.warnings).toEqual([]);
  });

  test("gets no value in a partial update that nobody sent", async () => {
    expect(tools.schema("update").required).toEqual(["id"]);
    expect(await tools.got("update", { id: 1 })).toEqual({ id: 1 });
    expect(await tools.got("rest", { status: "draft" })).toEqual({ status: "draft" });
  });

  test("lets a subclass replace a property's validators", async () => {
    expect((await tools.got("longer", { title: "abcde" })).title).toBe("abcde");
  });
});

describe("a type that is derived from a DTO", () => {
  const tools = dtoTools(
    `class Payee {
       @v.IsIBAN() iban: string;
       @Transform(({ value }) => value.trim()) @v.IsUppercase() @v.IsDefined() code: string;
       @v.IsIn(["EUR", "CHF"]) currency: string = "EUR";
     }
     class Page { @v.IsPort() port: string }
     class Holder { @v.ValidateNested() @Type(() => Payee) payee: Partial<Payee> }
     interface Extended extends Omit<Payee, "code"> { note: string }
     class Filter { @v.IsOptional() @v.IsString() venue?: string; @v.IsOptional() @v.IsString() city: string }
     class Cancel extends Filter { @v.IsNotEmpty() declare venue: string }
     class Grouped { @v.IsOptional({ groups: ["update"] }) @v.MinLength(2, { groups: ["create"] }) name: string }`,
    {
      partial: "payee: Partial<Payee>",
      picked: `payee: Pick<Payee, "iban" | "currency">`,
      omitted: `payees: Omit<Payee, "code" | "currency">[]`,
      both: `both: Pick<Payee, "iban"> & Page & { at: Date }`,
      holder: "holder: Holder",
      extended: "payee: Extended",
      cancel: "filter: Cancel",
      required: "filter: Required<Filter>",
      grouped: "dto: Grouped",
    },
  );

  test.each([
    ["partial", (iban) => ({ iban }), {}],
    ["picked", (iban) => ({ iban }), { currency: "EUR" }],
    ["omitted", (iban) => ({ payees: [{ iban }] }), undefined],
    ["both", (iban) => ({ iban, port: "80", at: "2026-01-02" }), { at: new Date("2026-01-02") }],
    ["holder", (iban) => ({ payee: { iban } }), {}],
    ["extended", (iban) => ({ iban, note: "a" }), { currency: "EUR" }],
  ])("has the validators of its properties, and no other property: %s", async (name, args, added) => {
    const got = await tools.got(name, args(IBAN));
    expect(got).toEqual(added ? { ...args(IBAN), ...added } : [{ iban: IBAN }]);
    expect(Object.values(got)).not.toContain(undefined);
    expect(await tools.got(name, args("x"))).toMatch(/^Invalid arguments.*\n.*must be an IBAN$/);
  });

  test("has the transforms, and the validators of each class", async () => {
    expect(await tools.got("partial", { code: " A " })).toEqual({ code: "A" });
    expect(await tools.got("both", { iban: IBAN, port: "x", at: "2026-01-02" })).toContain("must be a port");
  });

  test("requires what it redeclares as required", () => {
    expect(tools.schema("cancel").required).toEqual(["venue"]);
    expect(tools.schema("required").required).toEqual(["venue"]);
  });

  test("has the rules of every group, with advice", async () => {
    expect(tools.warnings).toEqual([expect.stringMatching(/on `name` has `groups`.*applies to every call/)]);
    expect(await tools.got("grouped", { name: "a" })).toContain("longer than");
    expect(await tools.got("grouped", {})).toContain("name");
  });
});

describe("a record in a DTO", () => {
  const tools = dtoTools(
    `class Wording { @Expose() @Transform(({ value }) => value.trim()) @v.IsUppercase() headline: string }
     const Nested = () => Type(() => Wording);
     class Banner {
       @v.IsOptional() @v.ValidateNested({ each: true }) @Nested() open?: Record<string, Wording>;
       @Nested() closed?: Partial<Record<"en" | "nb", Wording>>;
       @Nested() deep?: Record<string, Record<string, Wording[]>>;
       @Nested() map?: Map<string, Wording>;
       untyped?: Record<string, Wording>;
       labels?: Record<string, string>;
       @v.IsOptional() @v.ArrayUnique() ids?: string[];
     }`,
    { save: "banner: Banner" },
  );

  test.each([
    ["open", (nb) => ({ headline: nb, nb }), (got) => got.nb],
    ["closed", (nb) => ({ nb }), (got) => got.nb],
    ["deep", (nb) => ({ a: { nb: [nb] } }), (got) => got.a.nb[0]],
    ["map", (nb) => ({ nb }), (got) => got.get("nb")],
  ])("has its values built and validated: %s", async (key, wrap, unwrap) => {
    const got = unwrap((await tools.got("save", { [key]: wrap({ headline: " A " }) }))[key]);
    expect([got.constructor.name, got.headline]).toEqual(["Wording", "A"]);
    expect(await tools.got("save", { [key]: wrap({ headline: "a" }) })).toMatch(/nb.*must be uppercase/);
  });

  test.each(["constructor", "toString", "__proto__"])("has the value under %s validated too", async (key) => {
    expect(await tools.got("save", { open: { [key]: { headline: "a" } } })).toContain("must be uppercase");
    expect(await tools.got("save", { untyped: { [key]: { headline: "a" } } })).toContain("must be uppercase");
  });

  test("is refused past the size that the libraries can take in linear time, as is a unique list", async () => {
    const ids = Array.from({ length: 10_001 }, (_, i) => `k${i}`);
    const labels = Object.fromEntries(ids.map((id) => [id, "v"]));
    expect(await tools.got("save", { labels })).toContain("labels: expected at most 10000 properties");
    expect(await tools.got("save", { ids })).toContain("ids: expected at most 10000 items");
  });
});

describe("a transform that was written for a query string", () => {
  const FLAGS = [
    `value === "true"`,
    `TRUTHY.includes(value)`,
    `value !== "false"`,
    `value.toLowerCase() === "yes"`,
    `({ on: true, off: false })[value]`,
    `obj[key] === "1"`,
    `value === true || value === "true"`,
  ];
  const tools = dtoTools(
    `const TRUTHY = ["1", "y"];
     class Flags { ${FLAGS.map((code, i) => `@Expose() @Transform(({ value, obj, key }) => ${code}) f${i}: boolean = true;`).join("\n")} }
     class Query {
       @Transform(({ value }) => !value) negated?: boolean;
       @Transform(({ value }) => value.map((each) => each === "true")) flags?: boolean[];
       @Transform(({ value }) => ({ dry: value.dry === "true" })) inner?: { dry: boolean };
       @Transform(({ value }) => value.split(";").map(Number)) ids?: number[];
       @Transform(({ value }) => value.split(",")) tags?: string[];
       @Transform(({ value }) => (Array.isArray(value) ? value.filter((role) => role !== "admin") : [value])) roles?: string[];
       @Transform(({ value }) => { try { return JSON.parse(value); } catch { return {}; } }) filter?: { a: number };
     }`,
    { flags: "flags: Flags", query: "query: Query" },
  );

  test.each([true, false])("keeps %s, however it is written", async (value) => {
    const sent = Object.fromEntries(FLAGS.map((_, i) => [`f${i}`, value]));
    expect(await tools.got("flags", sent)).toEqual(sent);
  });

  test("keeps lists and objects", async () => {
    const sent = {
      flags: [true, false],
      inner: { dry: true },
      ids: [1, 2],
      tags: ["a b", "c"],
      filter: { a: 1 },
    };
    expect(await tools.got("query", sent)).toEqual(sent);
  });

  test("is not got around, and never misreads a list", async () => {
    expect(await tools.got("query", { roles: ["admin"] })).toEqual({ roles: [] });
    expect(await tools.got("query", { tags: ["a,b", "c"] })).toMatch(/tags: .*separator/);
  });

  test("stops the call, and tells the developer, if it flips a boolean in every form", async () => {
    const errors: string[] = [];
    const onError = (error) => errors.push(String(error));
    expect(await tools.got("query", { negated: true }, { onError })).toBe("Tool execution failed");
    expect(errors).toEqual([expect.stringContaining("`negated` changes a boolean")]);
  });
});

test("a declared constraint that cannot be enforced stops the build, with its remedy", async () => {
  const project = dtoProject({
    "hidden.ts": `import { IsUppercase, Min } from "class-validator";
      class Inner { @IsUppercase() sku: string; @Min(1) count: number }
      export type Hidden = { inner: Inner };`,
    "main.ts": `${IMPORTS}
      import { ApiProperty as Api } from "@nestjs/swagger";
      import { applyDecorators } from "@nestjs/common";
      import type { Hidden } from "./hidden.js";
      const Field = (options: object) => applyDecorators(Api({ ...options }), v.IsString());
      class Payee { @v.IsIBAN() iban: string }
      type Renamed = { [K in keyof Payee as Uppercase<K>]: Payee[K] };
      class Documented {
        @Api({ maximum: Date.now() }) @v.IsNotIn([1]) computed: number;
        @Api({ format: "phone" }) phone: string;
        @Field({ maxLength: 2 }) wrapped: string;
        @Field({ description: "Text." }) described: string;
        @Api({ format: "iban" }) @v.IsIBAN() checked: string;
        @Api({ enum: "a b".split(" ") }) listed: "a" | "b";
        @Transform(({ value }) => value.trim(), { groups: ["create"] }) grouped: string;
      }
      /** A tool. */ export const run = functionTool((a: Hidden, c: Documented) => 1);
      /** A tool. */ export const other = functionTool((b: Renamed) => 1);`,
  });
  expect(await project.errors()).toEqual([
    expect.stringMatching(/^hidden.ts:2 `@IsUppercase` on `sku` would not run.*Export `Inner`/),
    expect.stringMatching(/`computed` has a `maximum` that is not a constant/),
    expect.stringMatching(/`phone` has the unknown format/),
    expect.stringMatching(/`@Field` on `wrapped` has options that are not constants/),
    expect.stringMatching(/`grouped` has `groups`.*never run/),
    expect.stringMatching(/renames `iban` of a DTO.*Take the class itself/),
  ]);
});
