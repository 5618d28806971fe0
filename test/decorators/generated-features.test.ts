import { describe, expect, jest, test } from "@jest/globals";
import { transformSync } from "esbuild";
import * as toolcrib from "toolcrib";
import { ts } from "ts-json-schema-generator";
import { load, schemasFor } from "./compile.js";

const { functionTool, toToolBox } = toolcrib;

describe("what the caller supplies", () => {
  const [{ parameters }] = schemasFor("list(status)").tools;
  const bindings = [
    { from: "injected", name: "user" },
    { from: "property", name: "status" },
    { from: "signal", name: "signal" },
    { from: "injected", name: "valueOf", optional: true },
  ];
  const schema = { format: 2, name: "list", description: "", parameters, bindings };

  test("comes from data and from the call's signal", async () => {
    const controller = new AbortController();
    const seen: unknown[] = [];
    const list = functionTool(schema, (user, status, signal, valueOf) => {
      controller.abort();
      seen.push(user, status, signal.aborted, valueOf);
    });
    await list.call({ status: "paid" }, { data: { user: "kim" }, signal: controller.signal });
    expect(seen).toEqual(["kim", "paid", true, undefined]);
  });

  test.each([[undefined], [null], [{}], [{ user: undefined }]])(
    "with data %j, nothing runs, nobody is asked, and onError says why",
    async (data) => {
      const [run, approve, onError] = [jest.fn(), jest.fn(), jest.fn()];
      const list = functionTool(schema, run, { needsApproval: true });
      const result = await list.call({ status: "paid" }, { data, approve, onError });
      expect(result).toMatchObject({ ok: false, text: expect.not.stringContaining("user") });
      expect([run.mock.calls, approve.mock.calls]).toEqual([[], []]);
      expect(onError.mock.calls[0][0].message).toMatch(/`user` is Injected.*`data\.user`/);
    },
  );
});

describe.each(["standard", "experimental"])("a prefix, with %s decorators", (dialect) => {
  test("goes before each name, and the class comment describes the box", async () => {
    const { Orders } = load(
      dialect,
      `@toolbox({ ...schemasFor("list()", "find = get()"), description: "Orders." }, { prefix: "orders_" })
       export class Orders { @tool list() { return 1; } @tool({ name: "find" }) get() {} }`,
    );
    const box = toToolBox(new Orders());
    expect(box.definitions().map(({ name }) => name)).toEqual(["orders_list", "orders_find"]);
    expect(box.description).toBe("Orders.");
    expect((await box.call("orders_list", {})).value).toBe(1);
    expect((await box.call("list", {})).error.kind).toBe("not-found");
  });

  test("without schemas names both ways to get them", () => {
    const { Orders } = load(dialect, '@toolbox({ prefix: "a_" }) export class Orders { @tool list() {} }');
    expect(() => toToolBox(new Orders())).toThrow(
      /no generated schemas.*toolcrib generate.*toolcrib\/plugin/,
    );
  });

  test("must be a string", () => {
    expect(() => load(dialect, "@toolbox({ prefix: 1 }) class Orders {}")).toThrow(
      /`prefix` must be a string/,
    );
  });
});

describe("parameter names", () => {
  const program = (list: string, decorators = "@tool") => `
    const probed = (tool) => ({ ...tool, minifyProbe: (unminified) => unminified });
    const [generated] = schemasFor("pay(a, b, amount)").tools.map(probed);
    const amount = 0;
    @toolbox({ format: 2, tools: [generated] })
    class Bank { ${decorators} async pay(${list}) { return amount; } }
    const pay = functionTool({ format: 2, ...generated }, async (${list}) => amount);
    result.register = { method: () => toToolBox(new Bank()), function: () => toToolBox(pay) };`;
  const esbuild = (options: object) => (source: string) =>
    transformSync(source, { loader: "ts", target: "es2022", format: "iife", ...options }).code;
  const tsc = (target: string) => (source: string) =>
    ts.transpileModule(source, { compilerOptions: { target } }).outputText;
  const run = (code: string) => {
    const scope = { result: {}, ...toolcrib, schemasFor };
    new Function(...Object.keys(scope), code)(...Object.values(scope));
    return scope.result.register;
  };

  describe.each([
    ["tsc", tsc("es2022")],
    ["esbuild", esbuild({})],
  ])("compiled by %s", (_name, compile) => {
    test.each([
      ["b, a, amount", /`b` of tool `pay` has moved.*toolcrib generate/],
      ["a, b, cents", /`amount` of tool `pay` is now `cents`.*toolcrib generate/],
      ["x, b, amount", /`a` of tool `pay` is now `x`/],
    ])("(%s) is refused at registration", (list, message) => {
      const register = run(compile(program(list)));
      expect(register.method).toThrow(message);
      expect(register.function).toThrow(message);
    });
  });

  test.each([
    ["minified", esbuild({ minify: true })],
    ["minified with function names kept", esbuild({ minify: true, keepNames: true })],
    ["renamed where they shadow", esbuild({})],
    ["lowered by esbuild", esbuild({ target: "es2016" })],
    ["lowered by tsc", tsc("es2016")],
  ])("raise no alarm when %s", (_name, compile) => {
    const register = run(compile(program("a, b = 1, amount")));
    expect(register.method().definitions()).toHaveLength(1);
    expect(register.function().definitions()).toHaveLength(1);
  });

  test("of another decorator's wrapper raise no alarm", () => {
    const decorators = "@tool @((inner) => function (first, second) { return inner(first, second); })";
    expect(
      run(tsc("es2022")(program("a, b, amount", decorators)))
        .method()
        .definitions(),
    ).toHaveLength(1);
  });
});
