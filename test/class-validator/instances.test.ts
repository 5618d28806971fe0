import { describe, expect, test } from "@jest/globals";
import { dtoTools } from "./dto-project.js";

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
    expect(await tools.got("query", { active: true, tags: "a,b", filter: { a: 1 } })).toEqual({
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

describe("a constraint that cannot be kept", () => {
  const tools = dtoTools(
    `import type { Hidden } from "./hidden.js";
     class Payee { @v.IsIBAN() iban: string; @v.MaxLength(2) code: string }
     class Grouped { @v.IsOptional() @v.MinLength(2, { groups: ["create"] }) name?: string }`,
    { partial: "payee: Partial<Payee>", hidden: "hidden: Hidden", grouped: "dto: Grouped" },
    {
      "hidden.ts": `import { IsUppercase } from "class-validator";
        class Inner { @IsUppercase() sku: string }
        export type Hidden = { inner: Inner };`,
    },
  );

  test("gets a warning with its remedy, and the rest still holds", async () => {
    expect(tools.warnings.toSorted()).toEqual([
      expect.stringMatching(/^hidden.ts:2 `@IsUppercase` on `sku` does not run.*Export `Inner`/),
      expect.stringMatching(/`@IsIBAN` on `iban` does not run.*PartialType/),
      expect.stringMatching(/`@MinLength` on `name` has `groups`.*applies to every call/),
    ]);
    expect(tools.schema("partial").properties.code.maxLength).toBe(2);
    expect(await tools.got("grouped", { name: "a" })).toContain("longer than");
  });
});
