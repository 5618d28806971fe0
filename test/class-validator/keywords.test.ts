import { describe, expect, test } from "@jest/globals";
import { createRequire } from "node:module";
import { dtoTools } from "./dto-project.js";

const require = createRequire(import.meta.url);
const TEXT = { type: "string" };
const NUMBER = { type: "number" };

/** A property, its schema, and values of its type on both sides of its validators. */
const CASES: [string, object, unknown[]][] = [
  [
    "@v.IsInt() @v.Min(1) @v.Max(MAX) a: number",
    { type: "integer", minimum: 1, maximum: 9 },
    [0, 1, 1.5, 9, 10],
  ],
  [
    "@v.IsPositive() @v.IsDivisibleBy(5) a: number",
    { ...NUMBER, exclusiveMinimum: 0, multipleOf: 5 },
    [0, 5, 6],
  ],
  ["@AtLeast(2 * MAX) a: number", { ...NUMBER, minimum: 18 }, [17, 18]],
  ["@v.Max(limit()) a: number", NUMBER, [3, 4]],
  ["@v.IsNumber({ maxDecimalPlaces: 1 }) a: number", NUMBER, [1.5, 1.55]],
  [
    "@v.Length(2, 3) a: string",
    { ...TEXT, minLength: 2, maxLength: 3 },
    ["a", "ab", "😀😀😀", "❤️❤️❤️", "abcd"],
  ],
  ["@v.IsNotEmpty() a: string", { ...TEXT, minLength: 1 }, ["", " "]],
  ["@v.IsEmail() a: string", { ...TEXT, format: "email" }, ["a@example.com", "åse@blåbær.no", "a"]],
  ["@v.IsEmail({ allow_display_name: true }) a: string", TEXT, ["A <a@example.com>", "a"]],
  [
    "@v.IsUUID('4') a: string",
    { ...TEXT, format: "uuid" },
    ["3b241101-e2bb-4255-8caf-4136c566a962", "3b241101-e2bb-1255-8caf-4136c566a962"],
  ],
  [
    "@v.IsUrl({ require_protocol: true }) a: string",
    { ...TEXT, description: "A URL." },
    ["https://a.com/?f[x]=1", "a.com"],
  ],
  ["@v.Matches(/^..$/) a: string", { ...TEXT, pattern: "^..$" }, ["😀", "a"]],
  ["@v.IsUrl() a: string", { ...TEXT, description: "A URL." }, ["example.com", "a b"]],
  [
    "@v.IsDateString() a: string",
    { ...TEXT, description: "An ISO 8601 date or date-time." },
    ["2026-01-02T03:04", "soon"],
  ],
  [
    "@v.Matches(/^[A-Z]+$/, { message: 'Capitals' }) a: string",
    { ...TEXT, pattern: "^[A-Z]+$" },
    ["AB", "ab"],
  ],
  ["@v.Matches(/^[A-Z]+$/i) a: string", TEXT, ["ab", "1"]],
  ["@v.Matches(/^a\\-b$/) a: string", TEXT, ["a-b", "ab"]],
  ["@v.IsIn(SIZES) a: string", { ...TEXT, enum: ["s", "m"] }, ["s", "l"]],
  ["@v.IsEnum(Unit) a: string", { ...TEXT, enum: ["c", "f"] }, ["c", "C"]],
  ["@v.IsIn([Unit.C]) a: Unit", { ...TEXT, enum: ["c"] }, ["c", "f"]],
  ["@v.IsIBAN() a: string", TEXT, ["DE89370400440532013000", "DE00"]],
  ["@IsEven() a: number", NUMBER, [2, 3]],
  ["@Text(true) a: string", TEXT, [" ab ", "abc"]],
  ["@Code() a: string", { ...TEXT, maxLength: 2 }, ["AB", "ab", "ABC"]],
  [
    "@v.ArrayNotEmpty() @v.ArrayMaxSize(2) @v.ArrayUnique() @v.MaxLength(1, { each: true }) a: string[]",
    { type: "array", items: { ...TEXT, maxLength: 1 }, minItems: 1, maxItems: 2, uniqueItems: true },
    [[], ["a"], ["ab"], ["a", "a"], ["a", "b", "c"]],
  ],
  [
    "@v.IsOptional() @v.Min(1) a: number | null",
    { type: ["number", "null"], minimum: 1 },
    [undefined, null, 0, 1],
  ],
  [
    "@v.IsOptional() @v.IsIn(['s']) a: string | null",
    { type: ["string", "null"], enum: ["s", null] },
    [null, "s", "m"],
  ],
  ["@v.MaxLength(2) a?: string", { ...TEXT, maxLength: 2 }, [undefined, "ab"]],
  ["@v.ValidateIf((o) => o.a !== '') @v.MinLength(2) a: string", TEXT, ["", "a", "ab"]],
  ["@v.MinLength(2, { validateIf: (o) => o.a !== '' }) a: string", TEXT, ["", "a"]],
  ["@Transform(({ value }) => value.trim()) @v.MaxLength(2) a: string", TEXT, [" ab ", "abc"]],
  ["@Trim() @v.IsEmail() a: string", TEXT, [" a@example.com", "a"]],
  [
    "@Transform(({ value }) => value + 1, { toPlainOnly: true }) @v.Max(2) a: number",
    { ...NUMBER, maximum: 2 },
    [2, 3],
  ],
  [
    "@Transform(({ value }) => Number(value)) @v.Max(2) a: number",
    { ...NUMBER, description: "After conversion: maximum 2." },
    [2, 3],
  ],
  ["@Type(() => Number) @v.Max(2) a = 1", { ...NUMBER, maximum: 2, default: 1 }, [undefined, 3]],
  ["@v.IsNotEmpty() a?: string = ''", { ...TEXT, minLength: 1 }, [undefined, "a"]],
  [
    "@ApiProperty({ description: 'The ' + 'code.', example: 'a' }) @v.IsString() a: string",
    { ...TEXT, description: "The code.", examples: ["a"] },
    ["a", undefined],
  ],
];

describe("a class-validator decorator", () => {
  const tools = dtoTools(
    `import { Min as AtLeast } from "class-validator";
     import { applyDecorators } from "@nestjs/common";
     import { ApiProperty } from "@nestjs/swagger";
     const MAX = 9, SIZES = ["s", "m"] as const, limit = () => 3;
     enum Unit { C = "c", F = "f" }
     const Trim = () => Transform(({ value }) => value.trim());
     function Code() { return applyDecorators(v.MaxLength(2), v.IsUppercase()); }
     const Text = (trim: boolean) => applyDecorators(v.MaxLength(2), ...(trim ? [Trim()] : []));
     function IsEven() {
       return (object: object, propertyName: string) => {
         v.registerDecorator({ target: object.constructor, propertyName, validator: { validate: async (n) => n % 2 === 0 } });
       };
     }
     ${CASES.map(([property], i) => `export class Dto${i} { ${property} }`).join("\n")}`,
    Object.fromEntries(CASES.map((_, i) => [`t${i}`, `dto: Dto${i}`])),
  );

  test.each(CASES.map((each, i) => [...each, i] as const))("%s", async (_, schema, values, i) => {
    expect(tools.schema(`t${i}`).properties.a).toEqual(schema);
    const Dto = tools.exports[`Dto${i}`];
    const verdicts = new Set();
    for (const a of values) {
      const expected = require("class-transformer").plainToInstance(Dto, a === undefined ? {} : { a });
      const isValid = (await require("class-validator").validate(expected)).length === 0;
      expect([a, await tools.got(`t${i}`, { a })]).toEqual([
        a,
        isValid ? expected : expect.stringMatching(/^Invalid arguments.*\n- a/),
      ]);
      verdicts.add(isValid);
    }
    expect(verdicts.size).toBe(2);
  });

  test("gives no warning where it holds", () => {
    expect(tools.warnings).toEqual([]);
  });
});
