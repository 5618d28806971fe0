import { beforeAll, describe, expect, test } from "@jest/globals";
import { scratchProject, tsconfig } from "./scratch-project.js";

const nested = (depth: number, leaf: string): string =>
  depth === 0 ? leaf : `{ next: ${nested(depth - 1, leaf)}[] }`;

const wide = (count: number) => `{ ${Array.from({ length: count }, (_, n) => `p${n}?: 1`).join("; ")} }`;

const union = (count: number) => Array.from({ length: count }, (_, n) => `{ kind: ${n} }`).join(" | ");

const DECLARATIONS = `
  enum Size { Small = "s", Large = "l" }
  enum Level { Low, High }
  type Id = string & { __brand: "Id" };
  type Json = string | number | null | Json[] | { [key: string]: Json };
  interface Tree { name: string; children: Tree[] }
  interface Shrub { name: string; children: { name: string; children: Shrub[]; size?: number }[] }
  interface Address { city: string }
  class Dto { id!: string; note?: string }
  ${Array.from({ length: 30 }, (_, n) => `interface Twice${n} { a: ${n ? `Twice${n - 1}` : "1"} }`).join("\n")}`;

/** A type, and what it is changed to. */
const CHANGES = [
  ["string", "number"],
  ["string", "unknown"],
  ["string", "any"],
  ["unknown", "string"],
  ["unknown", "{}"],
  ["string", '"a" | "b"'],
  ['"a" | "b"', '"a" | "b" | "c"'],
  ['"a" | "b"', '"a"'],
  ['"1"', "1"],
  ["boolean", "true"],
  ["bigint", "number"],
  ["number", "Level"],
  ["Level", "0 | 1 | 2"],
  ["Size", '"s" | "m"'],
  ["Id", "number"],
  ["`${number}px`", "`${number}em`"],
  ["Uppercase<string>", "string"],
  ["Date", "string"],
  ["Date", "URL"],
  ["Uint8Array", "number[]"],
  ["string[]", "number[]"],
  ["string[]", "string[][]"],
  ["string[]", "Set<string>"],
  ["Set<Address>", "Set<Dto>"],
  ["Map<string, number>", "Map<string, string>"],
  ["[string, number]", "[number, string]"],
  ["[string, number]", "[string, number?]"],
  ["[string, number, ...string[]]", "[string, number, ...number[]]"],
  ["{ amount: number }", "{ cents: number }"],
  ["{ amount?: number }", "{ cents?: number }"],
  ["{ a: 1 }", "{ a?: 1 }"],
  ["{ a?: 1 }", "{ a: 1 }"],
  ["{ a: 1 }", "{ a: 1; b?: 1 }"],
  ["{ a: 1; b?: 1 }", "{ a: 1 }"],
  ["{ a: 1; b?: never }", "{ a: 1; b?: 1 }"],
  ['{ 0: 1; "a-b": 1; toString: 1 }', '{ 0: 1; "a-b": 1 }'],
  ["Dto", "Required<Dto>"],
  ["Partial<Dto>", 'Partial<Pick<Dto, "id">>'],
  ["Address & Dto", "Address"],
  ["Record<string, number>", "Record<string, string>"],
  ["Record<Size, number>", "Record<string, number>"],
  ["{ id: 1; [key: string]: unknown }", "{ key: 1; [key: string]: unknown }"],
  ['{ kind: "a"; v: [1] } | { kind: "b"; v: [2] }', '{ kind: "a"; v: [2] } | { kind: "b"; v: [1] }'],
  ["{ a: 1 } | { a: 1; b: 1 }", "{ a: 1 }"],
  ["string[] | number[]", "string[] | boolean[]"],
  ["Address | string", "Address"],
  ["{ a: Address; b: Address }", "{ a: Address; b: Address & { zip?: string } }"],
  ["Tree", "Shrub"],
  ["Json", "Exclude<Json, number>"],
  [wide(1000), wide(999)],
  [union(100), union(99)],
  ["Twice29", "Twice28"],
  [nested(20, "{ a: 1 }"), nested(20, "{ a: 1; b?: 1 }")],
];
const NULL_CHANGES = [
  ["string", "string | null"],
  ["{ a: string }", "{ a: string | undefined }"],
];
/** Edits that leave the arguments as they were. */
const REFACTORINGS = [
  ["Address", "{ readonly city: string }"],
  ["string[]", "readonly string[]"],
  ["Size", '"l" | "s"'],
  ["string", "Id"],
  ["{ a: 1; b: 2 }", "{ b: 2 } & { a: 1 }"],
];
/** A parameter list, and what it is changed to. */
const LISTS = [
  ["a: string, b: number", "b: number, a: string"],
  ["a: string", "a?: string"],
  ["a: string", 'a = "x"'],
  ["a: string", "a: string, b?: string"],
  ["a: string", "a: string, ...b: string[]"],
  ["a: string, ...b: string[]", "a: string, ...b: number[]"],
  ["...a: string[]", "...a: number[]"],
  ["a: ToolContext", "a: Address"],
  ["a: number = 1, b: string", 'a: string = "1", b: string'],
];

const USES = {
  method: (name: string, list: string) => `@toolbox export class ${name} { /** A. */ @tool run(${list}) {} }`,
  private: (name: string, list: string) =>
    `@toolbox export class ${name} { /** A. */ @tool private run(${list}) {} }`,
  function: (name: string, list: string) =>
    `export const ${name} = functionTool((${list}) => 1, { description: "A." });`,
  type: (name: string, type: string) => `export const ${name} = schemaOf<${type}>();`,
};

describe.each([
  ["strict", {}],
  ["exact, with experimental decorators", { exactOptionalPropertyTypes: true, experimentalDecorators: true }],
  ["without strict", { strict: false }],
])("%s", (_name, options) => {
  const changes = "strict" in options ? CHANGES : [...CHANGES, ...NULL_CHANGES];
  const asTypes = (pairs: string[][], isStale: boolean) =>
    pairs.flatMap((pair) => [
      { use: "method", texts: pair.map((type) => `value: ${type}, _?: 0`), isStale },
      { use: "function", texts: pair.map((type) => `value: ${type}, _?: 0`), isStale },
      { use: "type", texts: pair, isStale },
    ]);
  const cases = [
    ...asTypes(changes, true),
    ...asTypes(REFACTORINGS, false),
    ...LISTS.flatMap((texts) =>
      ["method", "private", "function"].map((use) => ({ use, texts, isStale: true })),
    ),
  ];
  let fresh: string;
  let stale: string;

  beforeAll(async () => {
    const lines = cases.map(({ use, texts }, n) => USES[use](`Case${n}`, texts[0]));
    const imports = 'import { functionTool, schemaOf, tool, toolbox, type ToolContext } from "toolcrib";';
    const project = scratchProject({
      "tsconfig.json": tsconfig({ lib: ["es2022", "dom"], noEmit: true, ...options }),
      "main.ts": [imports, ...lines, DECLARATIONS].join("\n"),
    });
    await project.generate({ precompile: false });
    fresh = project.compile();
    const edited = project
      .read("main.ts")
      .split("\n")
      .map((line, index) => {
        const { use, texts } = cases[index - 2] ?? {};
        const [open, close] = use === "type" ? "<>" : "()";
        return texts ? line.replace(open + texts[0] + close, () => open + texts[1] + close) : line;
      });
    project.write("main.ts", edited.join("\n"));
    stale = project.compile();
  });

  test("fresh schemas compile", () => expect(fresh).toBe(""));

  test("each change, and no refactoring, is an error that leads to toolcrib generate", () => {
    const errors = stale.split(/^(?=main\.ts)/m);
    const wrong = cases.filter(({ isStale }, n) => {
      const own = errors.filter((error) => error.startsWith(`main.ts(${n + 3},`));
      return isStale ? !own.some((error) => error.includes("Run `npx toolcrib generate`")) : own.length > 0;
    });
    expect(wrong.map(({ use, texts }) => `${use}: ${texts.join(" → ")}`)).toEqual([]);
  });
});
