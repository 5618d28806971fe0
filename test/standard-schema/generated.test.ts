import { beforeAll, describe, expect, test } from "@jest/globals";
import { execFileSync } from "node:child_process";
import { toToolBox } from "toolcrib";
import { dtoProject, dtoTools, LIBRARIES } from "../class-validator/dto-project.js";

const PACKAGES = [...LIBRARIES, "zod", "valibot", "nestjs-zod", "rxjs"];
const INVALID = expect.stringMatching(/^Invalid arguments/);

const SCHEMAS = `import { z } from "zod";
  export const Pay = z.object({
    cents: z.number().int().positive().describe("The amount."),
    currency: z.enum(["EUR", "CHF"]).default("EUR"),
  }).refine(({ cents }) => cents !== 13, "unlucky");
  export type Pay = z.infer<typeof Pay>;
  export default Pay;
  export const all = { code: z.string().regex(/^[a-z]+$/i).transform((code) => code.toUpperCase()) };`;

describe("a parameter whose type comes from a schema", () => {
  const pay = { cents: 5, currency: "EUR" };
  const shaped: Record<string, [type: string, wrap: (value: unknown) => unknown]> = {
    alias: ["Pay", (value) => value],
    output: ["z.output<typeof schemas.Pay>", (value) => value],
    input: ["z.input<typeof schemas.Pay>", (value) => value],
    parsed: ["ReturnType<typeof schemas.Pay.parse>", (value) => value],
    readonly: ["Readonly<Pay>", (value) => value],
    named: ["NamedPay", (value) => value],
    nullable: ["Pay | null", (value) => value],
    list: ["Pay[]", (value) => [value]],
    tuple: ["[string, Pay]", (value) => ["a", value]],
    record: ["Record<string, Pay>", (value) => ({ a: value })],
    member: ["Partial<{ pay: Pay; at: Date }>", (value) => ({ pay: value })],
    generic: ["Body<typeof schemas.Pay>", (value) => ({ data: value })],
    recursive: ["Chain", (value) => ({ next: { pay: value } })],
    dto: ["PayDto", (value) => value],
    exported: ["z.infer<typeof Default>", (value) => value],
    inDto: ["Order", (value) => ({ sku: "A", pay: value })],
  };
  const tools = dtoTools(
    `import { z } from "zod";
     import * as vb from "valibot";
     import { createZodDto } from "nestjs-zod";
     import * as schemas from "./schemas.js";
     import type { Pay } from "./schemas.js";
     import type Default from "./schemas.js";
     import * as mini from "zod/mini";
     import { z as z3 } from "zod/v3";
     const Mini = mini.string().check(mini.minLength(2)), Old = z3.object({ n: z3.number().min(1).default(2) });
     abstract class Crud<S extends z.ZodType> { /** A tool. */ @tool create(item: z.infer<S>) { return item; } }
     @toolbox export class Pays extends Crud<typeof schemas.Pay> {}
     type Body<S extends z.ZodType> = { data: z.infer<S> };
     interface NamedPay extends z.infer<typeof schemas.Pay> {}
     interface Chain { pay?: Pay; next?: Chain }
     class PayDto extends createZodDto(schemas.Pay) {}
     class Order { @v.IsUppercase() sku: string; pay: Pay }
     const Email = z.email(), Id = z.uuid(), Limit = z.number().max(50).default(10);
     const Csv = z.string().transform((text) => ({ parts: text.split(",") }));
     const When = z.object({ at: z.date().min(new Date(0)), due: z.coerce.date().optional() });
     const Tree = z.object({ name: z.string().min(1), get kids() { return z.array(Tree).optional(); } });
     const Tagged = z.object({ /** In euros. @maximum 9 */ sum: z.number().min(1), /** @internal */ admin: z.boolean().optional() });
     const Custom = z.object({ n: z.number().min(1), at: z.custom<Date>((at) => at instanceof Date) });
     const Tags = z.object({ tags: z.set(z.string().min(2)) });
     const Note = vb.object({ text: vb.pipe(vb.string(), vb.trim(), vb.minLength(2)), at: vb.optional(vb.date()) });`,
    {
      ...Object.fromEntries(Object.entries(shaped).map(([name, [type]]) => [name, `value: ${type}, _?: 0`])),
      sole: "pay: Pay",
      maybe: "pay?: Pay",
      set: "pays: Set<Pay>",
      code: `code: z.infer<(typeof schemas.all)["code"]>`,
      either: "who: z.infer<typeof Email> | z.infer<typeof Id>",
      lists: "both: { mails: z.infer<typeof Email>[]; ids: z.infer<typeof Id>[]; texts: string[] }",
      limit: "limit: z.infer<typeof Limit>",
      csv: "csv: z.infer<typeof Csv>",
      raw: "csv: z.input<typeof Csv>",
      when: "when: z.infer<typeof When>",
      tree: "tree: z.infer<typeof Tree>",
      trees: "trees: z.infer<typeof Tree>[]",
      tagged: "tagged: z.infer<typeof Tagged>",
      tags: "tags: z.infer<typeof Tags>",
      note: "note: vb.InferOutput<typeof Note>",
      mini: "text: mini.infer<typeof Mini>",
      old: "old: z3.infer<typeof Old>",
      custom: "custom: z.infer<typeof Custom>",
      literal: `currency: Pay["currency"]`,
    },
    { "schemas.ts": SCHEMAS },
    PACKAGES,
  );

  test.each(Object.keys(shaped))("has it shown and run: %s", async (name) => {
    const [, wrap] = shaped[name];
    expect(await tools.got(name, { value: wrap({ cents: 5 }) })).toEqual(wrap(pay));
    expect(await tools.got(name, { value: wrap({ cents: -5 }) })).toEqual(INVALID);
    expect(await tools.got(name, { value: wrap({ cents: 13 }) })).toMatch(/- value.*: unlucky/);
    expect(JSON.stringify(tools.schema(name))).toMatch(/"exclusiveMinimum":0/);
  });

  test("is the arguments themselves if it is a sole object, with the schema's input side", async () => {
    expect(tools.schema("sole")).toMatchObject({
      type: "object",
      properties: { cents: { type: "integer", description: "The amount." }, currency: { default: "EUR" } },
      required: ["cents"],
      additionalProperties: false,
    });
    expect(await tools.got("sole", { cents: "5" }, { repair: true })).toEqual(pay);
    expect(await tools.got("maybe", {})).toBeUndefined();
    expect(await tools.got("maybe", { currency: "EUR" })).toEqual(INVALID);
  });

  test("may get the schema from a base class's type argument", async () => {
    const box = toToolBox(new tools.exports.Pays());
    expect(await box.call("create", { cents: 5 })).toMatchObject({ value: pay });
    expect((await box.call("create", { cents: 13 })).text).toContain("unlucky");
  });

  test("shows an approver the defaults", async () => {
    const seen: unknown[] = [];
    await tools.got(
      "sole",
      { cents: 5 },
      { needsApproval: true, approve: ({ args }) => seen.push(args) > 0 },
    );
    expect(seen).toEqual([pay]);
  });

  test("gets what a transform gives, unless its type is the input", async () => {
    expect(await tools.got("code", { code: "aB" })).toBe("AB");
    expect(await tools.got("csv", { csv: "a,b" })).toEqual({ parts: ["a", "b"] });
    expect(await tools.got("raw", { csv: "a,b" })).toBe("a,b");
    expect(await tools.got("set", { pays: [{ cents: 5 }] })).toEqual(new Set([pay]));
  });

  test("tells schemas of one type apart", async () => {
    const [mail, id] = ["a@b.co", "3f2b8c1e-9d4a-4b6f-8a2e-1c5d7e9f0a3b"];
    for (const who of [mail, id]) expect(await tools.got("either", { who })).toBe(who);
    expect(await tools.got("either", { who: "a" })).toEqual(INVALID);
    const lists = { mails: [mail], ids: [id], texts: ["a"] };
    expect(await tools.got("lists", lists)).toEqual(lists);
    expect(await tools.got("lists", { ...lists, ids: [mail] })).toContain("ids[0]");
  });

  test("may be left out if the schema has a default", async () => {
    expect(tools.schema("limit").properties.limit).toEqual({ type: "number", maximum: 50, default: 10 });
    expect(await tools.got("limit", {})).toBe(10);
  });

  test("gets dates and sets", async () => {
    const at = "2031-04-09T08:00:00Z";
    expect(await tools.got("when", { at, due: at })).toEqual({ at: new Date(at), due: new Date(at) });
    expect(await tools.got("when", { at: "1960-01-01" })).toEqual(INVALID);
    expect(await tools.got("when", { at: "March 5" })).toEqual(INVALID);
    expect(await tools.got("tags", { tags: ["ab"] })).toEqual({ tags: new Set(["ab"]) });
    expect(await tools.got("tags", { tags: ["a"] })).toEqual(INVALID);
  });

  test("is shown its constraints beside a custom check, which is shown by its type", async () => {
    expect(tools.schema("custom").properties.n.minimum).toBe(1);
    expect(await tools.got("custom", { n: 1, at: "2031-04-09" })).toEqual({
      n: 1,
      at: new Date("2031-04-09"),
    });
  });

  test("may be recursive", async () => {
    const tree = (name: string) => ({ name: "a", kids: [{ name: "b", kids: [{ name }] }] });
    expect(await tools.got("tree", tree("c"))).toEqual(tree("c"));
    expect(await tools.got("trees", { trees: [tree("c")] })).toEqual([tree("c")]);
    expect(await tools.got("trees", { trees: [tree("")] })).toContain("trees[0].kids[0].kids[0].name");
    expect(Object.keys(tools.schema("tree").$defs)).toHaveLength(1);
  });

  test("keeps the doc comments inside the schema", async () => {
    expect(tools.schema("tagged").properties).toEqual({
      sum: { type: "number", description: "In euros.", minimum: 1, maximum: 9 },
    });
    expect(await tools.got("tagged", { sum: 10 })).toEqual(INVALID);
    expect(await tools.got("tagged", { sum: 1, admin: true })).toEqual(INVALID);
  });

  test("is shown by its type, with advice, if the library gives no JSON Schema", async () => {
    expect(await tools.got("note", { text: " ab ", at: "2031-04-09" })).toEqual({
      text: "ab",
      at: new Date("2031-04-09"),
    });
    expect(await tools.got("note", { text: " a " })).toEqual(INVALID);
    expect(await tools.got("mini", { text: "a" })).toEqual(INVALID);
    expect(await tools.got("old", {})).toEqual({ n: 2 });
    expect(tools.warnings).toEqual(
      ["note", "mini", "old"].map((name) => expect.stringMatching(`tool \`${name}\`.*shown only its type`)),
    );
  });
});

describe("a schema that could not run", () => {
  const cases: [string, RegExp][] = [
    ["Hidden", /cannot import.*Export `Secret`/],
    ["z.infer<ReturnType<typeof make>>", /cannot import.*Export the schema as a constant/],
    ["Partial<Pay>", /computed from the schema.*\.partial\(\)/],
    [`Pick<Pay, "cents">`, /computed from the schema/],
    [`Pay["cents"]`, /computed from the schema/],
    ["Pay & { note?: string }", /computed from the schema/],
    ["Extended", /computed from the schema/],
    ["Wider", /computed from the schema/],
    ["typeof parsed", /computed from the schema/],
    ["ReturnType<typeof old.parse>", /no Standard Schema.*3\.24/],
  ];
  let errors: string[];
  beforeAll(async () => {
    const tools = cases.map(
      ([type], i) => `/** A tool. */ export const t${i} = functionTool((value: ${type}) => 1);`,
    );
    const main = `${tools.join("\n")}
      import { functionTool } from "toolcrib";
      import { z } from "zod";
      import { createZodDto } from "nestjs-zod";
      import { Pay } from "./schemas.js";
      import type { Hidden } from "./hidden.js";
      const make = () => z.object({ a: z.number().min(1) });
      const parsed = Pay.parse({});
      declare const old: { _def: {}; safeParse(): void; parse(): string };
      interface Extended extends Pay { note: string }
      class Wider extends createZodDto(Pay) { note: string }`;
    const hidden = `import { z } from "zod"; const Secret = z.string().min(1); export type Hidden = z.infer<typeof Secret>;`;
    errors = await dtoProject(
      { "main.ts": main, "schemas.ts": SCHEMAS, "hidden.ts": hidden },
      {},
      PACKAGES,
    ).errors();
  });

  test.each(cases.map((each, i) => [...each, i] as const))("stops the build: %s", (_, message, i) => {
    expect(errors.filter((error) => error.includes(`tool \`t${i}\``))).toEqual([
      expect.stringMatching(message),
    ]);
  });
});

test("schemas of each library compile, and run without eval and without an import cycle", async () => {
  const project = dtoProject(
    {
      "page.ts": `import { z } from "zod";
        import { Max } from "class-validator";
        import { LIMIT } from "./main.js";
        export const Page = z.object({ size: z.number().max(LIMIT) });
        export type Page = z.infer<typeof Page>;
        export class PageDto { @Max(LIMIT) size: number }`,
      "main.ts": `import { defineTool, functionTool, schemaOf, ToolBoxSet } from "toolcrib";
        import { type } from "arktype";
        import * as v from "valibot";
        import { z } from "zod";
        import type { Page, PageDto } from "./page.js";
        export const LIMIT = 5;
        const Ark = type({ size: "number <= 5", "at?": "Date" });
        const Vali = v.object({ size: v.pipe(v.number(), v.maxValue(5), v.check((n) => n > 0)), at: v.optional(v.date()) });
        const Zod = z.object({ size: z.number().max(5) });
        /** A tool. */ const ark = functionTool((page: typeof Ark.infer) => page.size);
        /** A tool. */ const vali = functionTool((page: v.InferOutput<typeof Vali>) => page.size);
        /** A tool. */ const late = functionTool((page: Page) => page.size);
        /** A tool. */ const dto = functionTool((page: PageDto) => page.size);
        const tool = { description: "A tool.", execute: (page: { size: number }) => page.size };
        const zod = defineTool({ ...tool, name: "zod", parameters: Zod });
        const typed = defineTool({ ...tool, name: "typed", parameters: schemaOf<z.infer<typeof Zod>>() });
        const tools = new ToolBoxSet([ark, vali, zod, typed, late, dto]);
        void Promise.all(tools.definitions().map(async ({ name, parameters }) => [
          name,
          JSON.stringify(parameters).includes('"maximum":5'),
          (await tools.call(name, { size: 5, ...(/ark|vali/.test(name) && { at: "2031-04-09" }) })).text,
          (await tools.call(name, { size: 6 })).ok,
        ].join())).then((lines) => console.log(JSON.stringify(lines)));`,
    },
    {},
    [...PACKAGES, "arktype", "@valibot"],
  );
  expect((await project.generate()).warnings).toEqual([expect.stringMatching(/`late`.*imports this one/)]);
  expect(project.compile("--outDir", "out")).toBe("");
  const flags = ["--disallow-code-generation-from-strings", project.path("out/main.js")];
  expect(JSON.parse(execFileSync(process.execPath, flags, { encoding: "utf8" }))).toEqual([
    "ark,true,5,false",
    "vali,true,5,false",
    "zod,true,5,false",
    "typed,true,5,false",
    "late,false,5,false",
    "dto,true,5,false",
  ]);
});
