import { describe, expect, test } from "@jest/globals";
import { accepts, testRefusals, testTypes, toolboxOf } from "./generated-tools.js";

const LIBRARIES = {
  "buffer.d.ts": "interface Buffer extends Uint8Array { equals(other: Buffer): boolean }",
  "node_modules/@aws-sdk/client-x/package.json": `{ "types": "index.d.ts" }`,
  "node_modules/sql/package.json": `{ "types": "index.d.ts" }`,
  "node_modules/@aws-sdk/client-x/index.d.ts": `export interface GetInput { Key: string | undefined; Limit?: number | undefined }`,
  "node_modules/sql/index.d.ts": `
    export declare class Sql { toQuery(): string }
    export interface Upload { file: string | Blob; cursor: string | undefined }
    export interface When { at: Date | string; count: bigint | number | string }`,
};

const DECLARATIONS = `type Deep<T> = { [K in keyof T]?: T[K] extends object ? Deep<T[K]> : T[K] };

import type { GetInput } from "@aws-sdk/client-x";
import type { Sql, Upload, When } from "sql";
interface Params { owner: string; title: string; /** @minimum 1 @default 5 */ size?: number; [name: string]: unknown }
type Unowned<T> = Omit<T, "owner">;
interface Labelled extends Omit<Params, "owner"> { label: string }
interface Hooked { name: string; run(): void; peer?: Peer }
interface Peer { hooked: Hooked }
interface Tagged { a: string; /** @internal */ b?: string; /** Old. @hidden */ c?: string; /** @ignore */ d?: string }
type Id<T> = string & { entity: T };
enum Level { Low, High, /** @internal */ Debug }
`;

describe("types as libraries write them", () => {
  const unowned = {
    pass: [{ title: "a", size: 1, more: 1 }],
    fail: [{}, { title: 1 }, { title: "a", size: 0 }, { title: "a", owner: "b" }],
  };
  testTypes(
    DECLARATIONS,
    {
      GetInput: { pass: [{ Key: "a" }], fail: [{}] },
      "Partial<GetInput>": { pass: [{}], fail: [{ Key: 1 }] },
      "{ Key: string | undefined }": { pass: [{}], fail: [{ Key: 1 }] },
      Upload: { pass: [{ file: "a" }], fail: [{ file: {} }] },
      "{ a: number | Sql }": { pass: [{ a: 1 }], fail: [{ a: {} }] },
      When: {
        pass: [
          { at: "2026-01-01", count: 1 },
          { at: "now", count: "1" },
        ],
        fail: [{ at: 1, count: 1 }],
      },
      'Omit<Params, "owner">': unowned,
      "Unowned<Params>": unowned,
      'Omit<Unowned<Params>, "size">': {
        pass: [{ title: "a" }],
        fail: [{}, { title: "a", size: 1 }, { title: "a", owner: "b" }],
      },
      "Partial<Unowned<Params>>": { pass: [{}], fail: [{ title: 1 }, { owner: "b" }] },
      "Unowned<Params> & { owner: number }": {
        pass: [{ title: "a", size: 1, owner: 1 }],
        fail: [{ owner: 1 }],
      },
      Labelled: { pass: [{ title: "a", size: 1, label: "b" }], fail: [{ label: "b" }] },
      "{ a: 1; request?: { signal?: AbortSignal; [name: string]: unknown } }": {
        pass: [{ a: 1, request: { b: 1 } }],
        fail: [{ a: 1, request: { signal: {} } }],
      },
      "{ a?: AbortSignal | null; b?: string | (() => string) }": {
        pass: [{ b: "a" }],
        fail: [{ a: null }, { b: {} }],
      },
      "{ a?: Hooked; b?: Peer; c?: Hooked[] }": {
        pass: [{}],
        fail: [{ b: { hooked: { name: "a" } } }, { c: [] }],
      },
      "(number | { a: string }) & (number | { b: string })": {
        pass: [1, { a: "a", b: "b" }],
        fail: [{ a: "a" }],
      },
      "string | (number & { a: string })": { pass: ["a"], fail: [1] },
      'number & { unit: "kg" }': { pass: [1], fail: ["a"] },
      Tagged: {
        pass: [{ a: "a" }],
        fail: [
          { a: "a", b: "b" },
          { a: "a", c: "c" },
          { a: "a", d: "d" },
        ],
      },
      "Tagged & Record<string, string>": { pass: [{ a: "a", z: "z" }], fail: [{ a: "a", b: "b" }] },
      "Id<Tagged>": { pass: ["a"], fail: [{}] },
      "number & { readonly currency: string }": { pass: [1], fail: ["a"] },
      "string | (() => string)": { schema: { type: "string" }, fail: [{}] },
      "string | Buffer": { schema: { type: "string" }, fail: [{}] },
      "Buffer | (() => void)": { gets: [["aGk=", Buffer.from("hi")]], fail: ["?"] },
      "{ connect?: 1 } & { id: 1 }[]": { pass: [[{ id: 1 }]], fail: [{ connect: 1 }] },
      'Omit<Deep<{ id: 1; b: 1; [key: string]: unknown }>, "b">': {
        pass: [{ id: 1 }],
        fail: [{ id: 2 }, { b: 1 }],
      },
      Level: { pass: [0, 1], fail: [2] },
    },
    LIBRARIES,
  );

  testRefusals(
    DECLARATIONS,
    {
      "(a: number & { id: string })": /both a primitive and an object/,
      "(a: string & string[])": /both a primitive and an object/,
      "(a: { b?: Peer; c: Peer })": /`c\.hooked` .* with methods/,
      "(a: { b: Sql | null })": /with methods/,
      "(a: Deep<Omit<{ id: 1; b: 1; [key: string]: unknown }, 'b'>>)":
        /lost its named properties .* `Omit<DeepPartial/s,
      "(a: { b?: Missing })": /failed to resolve/,
    },
    LIBRARIES,
  );
});

describe("what the build says", () => {
  const levels = Array.from({ length: 18 }, (_, i) => `interface L${i + 1} { a: L${i}; b?: L${i} }`);
  const fields = Array.from({ length: 700 }, (_, i) => `field${i}?: string`);
  const tools = toolboxOf(
    `${DECLARATIONS}
    interface L0 { at: Date; /** @default 3 */ size?: number }
    ${levels.join("\n")}
    interface Wide { ${fields.join(";")} }
    /** How urgent. */ enum Priority { Low, /** Today. */ High = 5 }
    type Mode =
      /** Quick. */
      | "fast"
      /** Careful. */
      | "slow";
    /** A token. */ interface Auth { token?: string }
    type Message = Auth & ({ text: string } | { blocks: string[] });
    type Size = /** Little. */ "s" | "l";`,
    () => [
      "/** A tool. */ @tool send(options: { to: string; request?: { signal?: AbortSignal } }) {}",
      "/** A tool. */ @tool open(params: Unowned<Params>) {}",
      "/** A tool. */ @tool deep(tree: L18) { let level: any = tree; while (level.a) level = level.a; return [level]; }",
      "/** A tool. @param tree.a.a Two down. */ @tool reach(tree: L12) {}",
      "/** A tool. */ @tool huge(): { [K in 1 | 2 | 3 | 4 | 5 | 6]: Wide & { kind: K } } { throw new Error(); }",
      "/** A tool. */ @tool shallow(tree: L2) {}",
      "/** A tool. */ @tool wide(id: string, filter: { rows: { all: Wide; id: string }[] }) {}",
      "/** A tool. */ @tool described(a: Priority, /** Own. */ b: Priority[], c: Mode, d: Size, e: Message): Priority { return a; }",
    ],
    LIBRARIES,
  );
  const warningsOf = (name: string) => tools.warnings().filter((text) => text.includes(`tool \`${name}\``));

  test("a part that is left out is named", () => {
    expect(warningsOf("send")).toEqual([
      expect.stringMatching(/left out of the schema: `request\.signal` \(it is `AbortSignal`/),
    ]);
  });

  test("a sole Omit<> over an index signature is the arguments object", () => {
    expect(tools.definition("open").parameters.required).toEqual(["title"]);
  });

  test("repeated types go to $defs past a size, with their conversions and defaults", async () => {
    const { parameters } = tools.definition("deep");
    expect(JSON.stringify(parameters).length).toBeLessThan(5000);
    const nested = (leaf: object) => levels.reduce((a) => ({ a }), leaf);
    expect((await tools.call("deep", nested({ at: "2026-01-01" }))).value).toEqual([
      { at: new Date("2026-01-01"), size: 3 },
    ]);
    expect(accepts(parameters, nested({}))).toBe(false);
    expect(warningsOf("deep")).toEqual([]);
    expect(tools.definition("shallow").parameters).not.toHaveProperty("$defs");
  });

  test("a comment on one use of a repeated type stays on that use", () => {
    const { parameters } = tools.definition("reach");
    expect(parameters.properties.a.properties.a).toEqual({ description: "Two down.", $ref: "#/$defs/L10" });
    expect(parameters.properties.b).toEqual({ $ref: "#/$defs/L11" });
  });

  test("a schema over 20 kB gets a warning that names its largest part", () => {
    expect(warningsOf("wide")).toEqual([
      expect.stringMatching(/schema of 2\d kB.*largest part is `filter\.rows\[\]\.all`, with 2\d kB/),
    ]);
  });

  test("a result whose schema would pass 100 kB has none", () => {
    expect(tools.definition("huge")).not.toHaveProperty("output");
  });

  test("a numeric enum keeps the names of its members", () => {
    const { parameters, output } = tools.definition("described");
    const description = "How urgent. 0 = Low, 5 = High (Today).";
    expect(parameters.properties.a).toEqual({ type: "number", enum: [0, 5], description });
    expect(parameters.properties.b).toMatchObject({ description: "Own.", items: { description } });
    expect(output.description).toBe(description);
  });

  test("the comment on a union's first member stays on that member", () => {
    const { c, d, e } = tools.definition("described").parameters.properties;
    const literal = (value: string, description?: string) => ({ type: "string", const: value, description });
    expect(c).toEqual({ anyOf: [literal("fast", "Quick."), literal("slow", "Careful.")] });
    expect(d).toEqual({ anyOf: [literal("s", "Little."), literal("l")] });
    expect(JSON.stringify(e)).not.toContain("A token.");
  });
});

describe("a package that was built with removeComments", () => {
  const source = `/** @maximum 100 */ export type Amount = number;
    export interface Order { /** @maxLength 9 */ note: string }
    /** No tag. */ export interface Plain { id: string }`;
  const declarations = source.replace(/\/\*\*.*?\*\//g, "");
  const published = (name: string, files: Record<string, string>) =>
    Object.entries({
      "package.json": '{ "types": "dist/index.d.ts" }',
      "dist/index.d.ts": declarations,
      ...files,
    }).map(([path, text]) => [`node_modules/${name}/${path}`, text]);
  const files = Object.fromEntries([
    ...published("beside", { "src/index.ts": source }),
    ...published("mapped", {
      "dist/index.js.map": JSON.stringify({ sources: ["../gone.ts"], sourcesContent: [source] }),
    }),
    ...published("tools", { "dist/index.tools.js": 'export const Shop = { description: "A shop." };' }),
  ]);

  describe("stops the build where it has lost a tag", () => {
    testRefusals(
      "",
      {
        '(a: import("beside").Amount[])':
          /built without comments, and so lacks the `@maximum` in `Amount`.*removeComments/s,
        '(a: import("mapped").Amount)': /lacks the `@maximum`/,
        '(a: import("mapped").Order)': /lacks the `@maxLength` in `Order`/,
        '(a: import("tools").Order)': /lacks the comments that its tools had/,
      },
      files,
    );
  });

  describe("builds elsewhere", () => {
    testTypes("", { 'import("beside").Plain': { pass: [{ id: "a" }], fail: [{}] } }, files);
  });
});
