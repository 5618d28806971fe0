import { describe, expect, test } from "@jest/globals";
import { testRefusals, toolboxOf } from "./generated-tools.js";

const DECLARATIONS = `import type { Injected, Injected as Given } from "toolcrib";
  import type { Caller, Supplied } from "./auth.js";
  interface User { id: string }
  type Me = Injected<User>;`;
const FILES = {
  "auth.ts": `import type { Injected } from "toolcrib";
    export type { Injected as Supplied } from "toolcrib";
    export type Caller<T> = Injected<T> | undefined;`,
};

describe("a parameter that the caller supplies", () => {
  const HIDDEN = [
    "user: Injected<User>",
    "user: Given<User>",
    "user: Supplied<User>",
    "user: Me",
    "user: Me | null",
    "user: Readonly<Me>",
    "user: Caller<User>",
    "user: Injected<string | number>",
    "user: Injected<Map<object, () => void>>",
    'user: import("toolcrib").Injected<User>',
    "/** @internal */ dryRun: boolean | undefined",
    "signal: AbortSignal",
    "signal: AbortSignal | undefined",
    "context: Narrow",
    "context: ToolContext & { trace?: string }",
    'context: Omit<ToolContext, "data"> & { data: User }',
    "context: Implemented",
    "context: ToolContext | null",
  ];
  const tools = toolboxOf(
    `${DECLARATIONS}
     interface Narrow extends ToolContext<{ user: User }> { trace?: string }
     declare class Implemented implements ToolContext { signal: AbortSignal; callId: string; data: 1; progress: () => void }
     namespace own { export type Injected<T> = T }`,
    () => [
      ...HIDDEN.map((parameter, i) => `/** A tool. */ @tool t${i}(${parameter}, query: { text: string }) {}`),
      "/** A tool. */ @tool namesake(user: own.Injected<string>) {}",
      "/** A tool. */ @tool omitted(query: Omit<{ user: Me; text: string }, 'user'>) {}",
    ],
    FILES,
  );

  test.each(HIDDEN)("(%s) is hidden, and leaves a sole object as the arguments", (parameter) => {
    const { properties } = tools.definition(`t${HIDDEN.indexOf(parameter)}`).parameters;
    expect(properties).toEqual({ text: { type: "string" } });
    expect(tools.warnings()).toEqual([]);
  });

  test("is not taken for a type of the same name, or for one that Omit has removed", () => {
    expect(tools.definition("namesake").parameters.required).toEqual(["user"]);
    expect(tools.definition("omitted").parameters.required).toEqual(["text"]);
  });
});

describe("Injected where the caller cannot supply it", () => {
  const misplaced = /uses `Injected` where the caller cannot supply it/;
  testRefusals(
    `${DECLARATIONS} interface Derived extends Me { more: 1 }`,
    {
      "(query: { user: Me })": misplaced,
      "(query: { user?: Injected<() => void> })": misplaced,
      "(query: { deep: Partial<{ user: Me }>[] }, other: 1)": misplaced,
      "(query: { pair: [Me, 1] })": misplaced,
      "(query: { [key: string]: Me })": misplaced,
      "(users: Me[])": misplaced,
      "(user: Me | string)": misplaced,
      '(id: Me["id"])': misplaced,
      '(user: Pick<Me, "id">)': misplaced,
      "(user: Derived)": misplaced,
      "({ id }: Me)": misplaced,
      "(...users: Injected<User[]>)": misplaced,
    },
    FILES,
  );
});

describe("a parameter that looks like the caller's", () => {
  const CLUES = {
    "@CurrentUser() user: User": "it has `@CurrentUser`",
    "@Req() anything: { url: string }": "it has `@Req`",
    "@Org() org: string": "it has `@Org`",
    "session: Session": "its type is `Session`",
    "login: Login": "its type is `Session`",
    "request: AuthenticatedRequest": "its type is `AuthenticatedRequest`",
    "work: Transaction": "its type is `Transaction`",
    "currentUserId: string": "of its name",
  };
  const QUIET = [
    "request: CreateOrderRequest",
    "@Body() payment: Transaction",
    "/** @rename payment */ payment: Transaction",
    "@CurrentUser() user: Me",
    "session: string",
  ];
  const tools = toolboxOf(
    `${DECLARATIONS}
     const createParamDecorator = () => (): ParameterDecorator => () => {};
     const Org = createParamDecorator();
     const CurrentUser = (): ParameterDecorator => () => {}, Req = () => CurrentUser(), Body = () => CurrentUser();
     interface Session { id: string } interface Login extends Session { at: number }
     type AuthenticatedRequest = { user: User }; interface Transaction { id: 1 } interface CreateOrderRequest { id: 1 }
     interface WithUser extends ToolContext { user: User }`,
    () => [
      ...Object.keys(CLUES).map((parameter, i) => `/** A tool. */ @tool t${i}(${parameter}) {}`),
      ...QUIET.map((parameter, i) => `/** A tool. */ @tool quiet${i}(${parameter}) {}`),
      "/** A tool. */ @tool extended(context: WithUser) {}",
    ],
    { ...FILES },
    { experimentalDecorators: true },
  );
  const about = (tool: string) => tools.warnings().filter((warning) => warning.includes(`tool \`${tool}`));

  test.each(Object.entries(CLUES))("(%s) gets a warning with the remedy", (parameter, clue) => {
    expect(about(`t${Object.keys(CLUES).indexOf(parameter)}\``)).toEqual([
      expect.stringMatching(new RegExp(`since ${clue}.*Injected<`)),
    ]);
  });

  test("gets none once the author has said whose it is", () => {
    expect(about("quiet")).toEqual([]);
  });

  test("a member that a subtype adds to the context gets a warning, and is not offered", () => {
    expect(about("extended")).toEqual([expect.stringContaining("context, which has no `user`")]);
    expect(tools.definition("extended").parameters.properties).toEqual({});
  });
});
