import { beforeAll, describe, expect, test } from "@jest/globals";
import { generated, IMPORTS, projectOf, testRefusals, toolboxOf } from "./generated-tools.js";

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
    `${DECLARATIONS} interface Derived extends Me { more: 1 } interface Keyed<T extends User> { id: T["id"] } interface Tree { user: Me; next?: Tree }`,
    {
      "(query: { filter: { user: Me } })": misplaced,
      "(query: { user: Me } | { id: 1 })": misplaced,
      "(query: Tree)": misplaced,
      "(query: { deep: Partial<{ user: Me }>[] }, other: 1)": misplaced,
      "(query: { pair: [Me, 1] })": misplaced,
      "(query: { [key: string]: Me })": misplaced,
      "(users: Me[])": misplaced,
      "(user: Me | string)": misplaced,
      '(id: Me["id"])': misplaced,
      '(user: Pick<Me, "id">)': misplaced,
      "(user: Derived)": misplaced,
      "(query: Keyed<Me>)": misplaced,
      "(/** @internal */ { id }: User)": misplaced,
      "({ id }: Me)": misplaced,
      "(...users: Injected<User[]>)": misplaced,
    },
    FILES,
  );
});

const NEST = `import { Body, createParamDecorator, Headers, Param, Req } from "@nestjs/common";
  import { Tenant } from "tenancy";
  import type { ToolContext as Context } from "toolcrib";
  const Org = createParamDecorator(() => undefined);
  const Viewer = () => Org("viewer");
  const UserId = () => Param("id");
  const CurrentUser = (): ParameterDecorator => () => {}, Logged = (): ParameterDecorator => () => {};
  interface Session { id: string } interface Login extends Session { at: number }
  type AuthenticatedRequest = { user: User }; interface Transaction { id: 1 }
  interface Acting<T> { user: T; id: 1 }
  declare class Connection { query(): void }`;
const TENANCY = {
  ...FILES,
  "node_modules/tenancy/package.json": '{ "name": "tenancy" }',
  "node_modules/tenancy/index.js": "exports.Tenant = () => () => {};",
  "node_modules/tenancy/index.d.ts": `declare const Made: (...dataOrPipes: unknown[]) => ParameterDecorator;
    export { Made as Tenant };`,
};
const LEGACY = { experimentalDecorators: true };

describe("the caller's value comes from `data`, whatever the model sends", () => {
  const user = { id: "me" };
  /** Each signature, with the expression that gives the value, and its key in `data`. */
  const SUPPLIED: [signature: string, value: string, key: string][] = [
    ["@CurrentUser() user: User, id: 1", "user", "user"],
    ["@Org() user: User, id: 1", "user", "user"],
    ["@Viewer() user: User, id: 1", "user", "user"],
    ["@Tenant() user: User, id: 1", "user", "user"],
    ["@Req() user: User, id: 1", "user", "user"],
    ['@Headers("x-user") user: User, id: 1', "user", "user"],
    ["@CurrentUser() { id: own }: User, id: 1", "{ id: own }", "currentUser"],
    ["/** @internal */ user: User, id: 1", "user", "user"],
    ["{ user }: { user: Me; id: 1 }", "user", "user"],
    ["input: { [key: string]: unknown; user: Me; id: 1 }", "input.user", "user"],
    ["input: Acting<Me>", "input.user", "user"],
    ["input: Readonly<{ /** @internal */ user: User; id: 1 }>", "input.user", "user"],
    ["context: Context & { user: User }, id: 1", "context.signal && context.user", "user"],
  ];
  const FROM_MODEL = [
    "/** @fromModel */ value: Session",
    "/** @rename value */ value: Session",
    "@Body() value: Session",
    "@UserId() value: string",
    "@Logged() value: string",
    "/** @fromModel */ @CurrentUser() value: User",
    "value: Transaction",
    "value: { /** @fromModel */ currentUser: User }",
    "value: { talk: { session: Session } }",
  ];
  const tools = toolboxOf(
    `${DECLARATIONS} ${NEST}`,
    () => [
      ...SUPPLIED.map(([list, value], i) => `/** A tool. */ @tool t${i}(${list}) { return [${value}]; }`),
      ...FROM_MODEL.map((parameter, i) => `/** A tool. */ @tool sent${i}(${parameter}, _?: 0) {}`),
      "/** A tool. */ @tool save(row: { id: 1 }, trx?: Connection, tx?: any, onDone?: () => void) { return [trx, onDone]; }",
      "/** A tool. */ @tool two(a: { user?: Me; id: 1 }, b: { id: 1 }) { return [a, b]; }",
    ],
    TENANCY,
    LEGACY,
  );

  test.each(SUPPLIED)("(%s)", async (signature, _, key) => {
    const name = `t${SUPPLIED.findIndex(([each]) => each === signature)}`;
    const data = { [key]: user };
    expect((await tools.call(name, { id: 1 }, data)).value).toEqual([user]);
    expect((await tools.call(name, { id: 1, [key]: { id: "boss" } }, data)).error.kind).toBe(
      "invalid-arguments",
    );
    expect((await tools.call(name, { id: 1 }, {})).ok).toBe(false);
  });

  test.each(FROM_MODEL)("but (%s) is the model's", (parameter) => {
    expect(tools.definition(`sent${FROM_MODEL.indexOf(parameter)}`).parameters.required).toEqual(["value"]);
  });

  test("an optional parameter that cannot be sent is left out, and named unless it is a transaction", async () => {
    expect(tools.definition("save").parameters.required).toEqual(["id"]);
    expect((await tools.call("save", { id: 1 }, { trx: "open" })).value).toEqual(["open", undefined]);
    expect(tools.warnings()).toEqual([expect.stringMatching(/is a function, .* so `onDone` is left out/)]);
  });

  test("an optional property may be absent, and goes to its own parameter only", async () => {
    const args = { a: { id: 1 }, b: { id: 1 } };
    expect((await tools.call("two", args)).value).toStrictEqual([{ id: 1 }, { id: 1 }]);
    expect((await tools.call("two", args, { user })).value).toEqual([{ id: 1, user }, { id: 1 }]);
  });
});

describe("a value of the caller's that the model would send, or that nobody would, stops the build", () => {
  const missing = /is required, but is tagged .* would not get it/;
  testRefusals(
    `${DECLARATIONS} ${NEST} class Scoped { id = 1; /** @internal */ tenant = "main" }
     interface JwtPayload { sub: string }`,
    {
      "(session: Session)": /its type is `Session`.*`Injected<Session>`.*@fromModel/s,
      "(login: Login)": /its type is `Session`/,
      "(call: AuthenticatedRequest)": /its type is `AuthenticatedRequest`/,
      "(currentUser: User)": /by its name/,
      "(current_user_id?: string)": /by its name/,
      "(actor: User)": /by its name/,
      "(req: any)": /by its name/,
      "(currentUserRole: string)": /by its name/,
      "(who: Partial<JwtPayload>)": /its type is `JwtPayload`/,
      "(input: { currentUser: User; id: 1 })": /`currentUser` .* by its name/,
      "(input: { rows: { authUserId?: string }[] })": /`rows\[\]\.authUserId` .* Make it a parameter/s,
      "(input: { filter: { /** @internal */ tenant: string } })": missing,
      "(@Body() input: { /** @internal */ tenant: string })": missing,
      "(input: Scoped)": missing,
      "(db: Connection)": /cannot send.*Injected</s,
    },
    TENANCY,
    LEGACY,
  );
});

describe("a function behind a wrapper", () => {
  const WRAPPERS = `${IMPORTS} import type { Injected } from "toolcrib";
    interface User { id: string }
    /** @param amount @maximum 100 */
    const refund = (user: Injected<User>, amount: Int) => [user.id, amount];
    const timed = <U, A, R>(fn: (user: U, amount: A) => R) => (user: U, amount: A) => fn(user, amount);
    const flipped = <U, A, R>(fn: (user: U, amount: A) => R) => (amount: A, who: U) => fn(who, amount);
    const spread = <A extends unknown[], R>(fn: (...args: A) => R) => (...args: A) => fn(...args);
    const same = <F>(fn: F) => fn;
    const retried = (times: number) => timed;
    const all = <T>(fns: T) => fns as { [K in keyof T]: T[K] };
    const held = timed(refund);`;
  const toolsOf = (values: string[]) =>
    `export const tools = [\n${values.map((each, i) => `functionTool(${each}, { name: "t${i}", description: "A tool." })`).join(",\n")}];`;
  const KEPT = [
    "timed(refund)",
    "flipped(refund)",
    "spread(refund)",
    "same(refund)",
    "retried(3)(refund)",
    "spread(same(timed(flipped(flipped(refund)))))",
    "spread(held)",
    "all({ held }).held",
  ];
  let tools;
  beforeAll(async () => {
    ({ tools } = (await generated({ "main.ts": WRAPPERS + toolsOf(KEPT) })).exports);
  });

  test.each(KEPT)("keeps `Injected` and its tags: %s", async (value) => {
    const tool = tools[KEPT.indexOf(value)];
    const [key, ...others] = Object.keys(tool.definition.parameters.properties);
    const call = (amount: number) => tool.call({ [key]: amount }, { data: { user: { id: "me" } } });
    expect(others).toEqual([]);
    expect((await call(5)).value).toEqual(["me", 5]);
    for (const amount of [500, 1.5]) expect((await call(amount)).error.kind).toBe("invalid-arguments");
  });

  test("stops the build where they cannot be followed", async () => {
    const declarations = `
      const fixed = <A, R>(fn: (user: User, amount: A) => R) => (user: User, amount: A) => fn(user, amount);
      const packed = <U, A, R>(fn: (user: U, amount: A) => R) => (input: { user: U; amount: A }) => fn(input.user, input.amount);
      const bound = <A, R>(fn: (user: User, amount: A) => R) => (amount: A) => fn({ id: "system" }, amount);`;
    const main = WRAPPERS + declarations + toolsOf(["fixed(refund)", "packed(refund)", "bound(refund)"]);
    expect(await projectOf({ "main.ts": main }).errors()).toEqual([
      expect.stringMatching(/`t0` is a wrapper through which the `Injected` of `user` .* cannot be followed/),
      expect.stringMatching(/`t1` .* the `Injected` of `user`/),
      expect.stringMatching(/`t1` .* the tags of `amount`/),
    ]);
  });
});
