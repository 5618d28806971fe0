import { describe, expect, test } from "@jest/globals";
import { testRefusals, testTypes, toolboxOf } from "./generated-tools.js";

describe("a type past the budget stops the build", () => {
  const overBudget = /expands without end, or is too large .* 50,000 values and 200 levels/;
  testRefusals(
    `type Digit = 0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9;
     interface Forks<T> { left?: Forks<[T, 0]>; right?: Forks<[T, 1]>; onDone: () => void }
     type Three<K extends string> = Record<\`\${K}1\`, 1> | Record<\`\${K}2\`, 1> | Record<\`\${K}3\`, 1>;`,
    {
      "(a: `${Digit}${Digit}${Digit}${Digit}${1 | 2 | 3 | 4 | 5 | 6}`)": overBudget,
      "(a: { b?: Forks<1> })": overBudget,
      '(a: Three<"a"> & Three<"b"> & Three<"c"> & Three<"d"> & Three<"e"> & Three<"f"> & { at: Date })':
        overBudget,
    },
  );
});

describe("the MCP SDK's CallToolResult", () => {
  const tools = toolboxOf('import type { CallToolResult } from "@modelcontextprotocol/server";', () => [
    "/** A tool. */ @tool tide(): CallToolResult { return { content: [{ type: 'text', text: 'at noon' }] }; }",
  ]);

  test("is a return type like any other", async () => {
    expect((await tools.call("tide", {})).text).toContain("at noon");
  });
});

// In the form that Prisma generates. test/sdk-types has a real client.
const PRISMA = `import type * as runtime from "@prisma/client/runtime/client";
  interface FieldRef<Model> { modelName: Model; name: string; isList: boolean }
  export type DateTimeFilter<$PrismaModel = never> = { lt?: Date | string | FieldRef<$PrismaModel>; in?: Date[] | string[] };
  export type UserWhereInput = { AND?: UserWhereInput[]; born?: DateTimeFilter<"User">; posts?: PostListRelationFilter };
  export type UserWhereUniqueInput = { id: number | undefined; name?: string };
  export type PostListRelationFilter = { some?: PostWhereInput };
  export type PostWhereInput = { title?: string; author?: UserScalarRelationFilter };
  export type UserScalarRelationFilter = { is?: UserWhereInput };
  export type BlogCreateInput = { posts?: PostCreateNestedManyWithoutBlogInput };
  export type PostCreateNestedManyWithoutBlogInput = { create?: PostCreateWithoutBlogInput };
  export type PostCreateWithoutBlogInput = { title: string; author: UserCreateNestedOneWithoutPostsInput };
  export type UserCreateNestedOneWithoutPostsInput = { create?: { name: string }; connect?: UserWhereUniqueInput };`;

describe("the input types of a Prisma client in the project", () => {
  const day = "2026-01-01T00:00:00Z";
  testTypes(
    'import type * as Prisma from "./prisma.js";',
    {
      "Prisma.UserWhereInput": {
        pass: [{ AND: [{ posts: { some: { title: "a" } } }] }],
        gets: [[{ born: { lt: day, in: [day] } }, { born: { lt: new Date(day), in: [new Date(day)] } }]],
        fail: [
          { posts: { some: { author: { is: {} } } } },
          { born: { lt: "soon" } },
          { born: { lt: { modelName: "User", name: "born", isList: false } } },
        ],
      },
      "Prisma.BlogCreateInput": {
        pass: [{ posts: { create: { title: "a", author: { connect: { id: 1 } } } } }],
        fail: [
          { posts: { create: { title: "a", author: { connect: {} } } } },
          { posts: { create: { title: "a", author: { create: { name: "b" } } } } },
          { posts: { create: { title: "a", author: { connect: { id: 1, name: "b" } } } } },
        ],
      },
    },
    { "prisma.ts": PRISMA },
  );
});
