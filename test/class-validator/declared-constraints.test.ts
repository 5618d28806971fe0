import { describe, expect, test } from "@jest/globals";
import { dtoTools } from "./dto-project.js";

const UUID = "3f2b8c1e-9d4a-4b6f-8a2e-1c5d7e9f0a3b";

// A property named `value`, something that it accepts, and something that it refuses.
const CASES: [string, unknown, unknown][] = [
  [`@Api({ format: "email" }) value: string`, "a@b.co", "a"],
  [`@Api({ format: "date" }) @v.IsString() value: string`, "2030-01-02", "2030-01-02T00:00:00Z"],
  [`@Api({ type: "integer" }) value: number`, 1, 1.5],
  [`@Api({ minimum: 18, exclusiveMinimum: true }) value: number`, 19, 18],
  [`@Api({ maximum: 18, exclusiveMaximum: false }) value: number`, 18, 19],
  [`@Api({ enum: () => Role }) value: string`, "admin", "root"],
  [`@Api({ pattern: /^a+$/.source }) value: string`, "aa", "b"],
  [`@Api({ ...POSITIVE, maximum: 5 }) value: number`, 1, 0],
  [`@Api({ type: [String], maxLength: 2, maxItems: 3 }) value: string[]`, ["a", "b", "c"], ["abc"]],
  [`@Api({ type: "array", items: { format: "uuid" } }) value: string[]`, [UUID], ["a"]],
  [`@Api({ maxLength: 1 }) @v.MaxLength(1) value: string`, "❤️", "ab"],
  [`@Api({ format: "email" }) @v.IsLowercase() value: string`, "a@b.co", "a"],
  [`@Api({ maximum: Number("5") }) @v.Max(Number("5")) value: number`, 5, 6],
  [`@Short() value: string`, "ab", "abc"],
  [`@Api({ maximum: 5 }) @Transform(({ value }) => Math.round(value)) value: number`, 5, 6],
];

const DECLARATIONS = `
import { applyDecorators } from "@nestjs/common";
import { ApiHideProperty, ApiProperty as Api } from "@nestjs/swagger";
enum Role { Admin = "admin" }
const POSITIVE = { minimum: 1 };
const Short = () => applyDecorators(Api({ maxLength: 2 }), v.IsString());
${CASES.map(([property], i) => `class C${i} { ${property} }`).join("\n")}
class Trimmed { @Api({ format: "email" }) @Transform(({ value }) => value.trim()) @v.IsEmail() mail: string }
class Day { @Api({ format: "date-time" }) @v.IsDateString() day: string }
class Page { @Api({ default: 20 }) size?: number; @ApiHideProperty() tenant?: string }
class Copied { @Transform(({ value }) => value.trim()) @v.IsEmail() mail: string; constructor(from: Copied) { this.mail = from.mail; } }
class Named { @v.IsInt() id: number; constructor(public name = "Ann") {} }
class Filter {
  @v.IsNumberString() page: number;
  @v.IsBooleanString() open: boolean;
  /** @type uint */ count?: number;
}
class Stale { /** @default 0 */ @v.IsOptional() @v.Min(1) size?: number }`;

const tools = dtoTools(DECLARATIONS, {
  ...Object.fromEntries(CASES.map((_, i) => [`t${i}`, `dto: C${i}`])),
  trimmed: "dto: Trimmed",
  day: "dto: Day",
  page: "dto: Page",
  copied: "dto: Copied",
  filter: "dto: Filter",
  stale: "dto: Stale",
  named: "dto: Named",
});

describe("@ApiProperty", () => {
  test.each(CASES)("holds in %s", async (property, good, bad) => {
    const name = `t${CASES.findIndex(([each]) => each === property)}`;
    expect(await tools.got(name, { value: good })).toEqual({ value: good });
    expect(await tools.got(name, { value: bad })).toMatch(/^Invalid arguments/);
  });

  test("leaves a keyword to the validator that checks it after a transform", async () => {
    expect(await tools.got("trimmed", { mail: " a@b.co " })).toEqual({ mail: "a@b.co" });
  });

  test("leaves its format to a validator that checks the format", async () => {
    expect(await tools.got("day", { day: "2030-01-02" })).toEqual({ day: "2030-01-02" });
    expect(await tools.got("day", { day: "soon" })).toMatch(/ISO 8601/);
  });

  test("mentions its default without filling it in, and a hidden property is not offered", async () => {
    expect(tools.schema("page").properties).toEqual({ size: { type: "number", description: "Default: 20" } });
    expect(await tools.got("page", {})).toEqual({});
  });
});

describe("a DTO's constructor", () => {
  test("is skipped if it needs arguments, and the decorators still run", async () => {
    const got = await tools.got("copied", { mail: " a@b.co " });
    expect([got.constructor.name, got.mail]).toEqual(["Copied", "a@b.co"]);
    expect(await tools.got("copied", { mail: "a" })).toMatch(/must be an email/);
  });

  test("gives a parameter property its default", async () => {
    expect(await tools.got("named", { id: 1 })).toEqual({ id: 1, name: "Ann" });
  });
});

describe("a DTO for a query string", () => {
  test("takes the declared type where a validator asks for its text", async () => {
    expect(await tools.got("filter", { page: 2, open: false })).toEqual({ page: 2, open: false });
  });
});

test("typia's comment form of an integer type holds", () => {
  expect(tools.schema("filter").properties.count).toEqual({ type: "integer", minimum: 0 });
});

test("a @default that breaks a validator is left out with a warning, and does not stop the build", async () => {
  expect(tools.warnings).toContainEqual(expect.stringMatching(/`@default` 0 breaks/));
  expect(await tools.got("stale", {})).toEqual({});
});
