import { beforeAll, describe, expect, test } from "@jest/globals";
import { node, succeeded } from "../run-example.js";

const run = (...args) => node(["--import", "toolcrib/register", ...args]);
const FORBIDDEN = "The call was denied: Forbidden resource";

describe.each(["express", "fastify"])("on %s", (platform) => {
  let report;
  beforeAll(async () => {
    const ran = await run("test/nest/fixtures/main.ts", platform);
    expect(ran).toEqual(succeeded);
    report = JSON.parse(ran.output.split("\n").find((line) => line.startsWith("{")));
  }, 300_000);

  test("the tools of every module are served, behind the global guard", () => {
    expect([report.names, report.anonymous]).toEqual([
      ["aliased", "fail", "greet", "pay", "profile", "whoami", "wipe"],
      401,
    ]);
  });

  test("a guard sees the request and not the arguments, and runs before the approver", () => {
    expect(report.refused).toMatchObject({ text: FORBIDDEN, isError: true, log: [] });
    expect(report.allowed).toMatchObject({ text: "wiped", log: ["asked boss", "wipe"] });
  });

  test("the guard of a useClass provider runs", () => expect(report.aliased).toEqual([true, "ran"]));

  test("an interceptor runs, and its envelope holds no hidden member", () => {
    expect(report.profile).toMatchObject({
      text: '{"data":{"name":"ann","role":"guest"},"by":"ann"}',
      isError: false,
    });
    expect(report.profile.whole).not.toContain("secret");
  });

  test("a pipe gets the model's values only", () => expect(report.greeting).toBe("HI ann"));

  test("a ValidationPipe strips what is not whitelisted, and transforms nothing twice", () => {
    expect(report.paid).toEqual({ isInstance: true, amount: 500, note: "hi" });
  });

  test("only the message of a 4xx reaches the model", () => {
    expect(report.errors).toMatchObject([
      { text: "status 409", log: [] },
      { text: "Tool execution failed", log: ["error status 503"] },
      { text: "Tool execution failed", log: ["error secret"] },
    ]);
  });

  test("a request-scoped provider belongs to its caller", () =>
    expect(report.scoped).toEqual(["ann", "boss", "ann", "boss"]));

  test("an agent gets the tools of one request", () => expect(report.agent).toEqual(["kim", FORBIDDEN]));

  test("a call without a request never skips a guard", () => {
    expect(report.noRequest).toEqual([
      expect.stringMatching(/denied/),
      [expect.stringMatching(/need a request/)],
    ]);
    expect(report.direct).toEqual([false, []]);
  });

  test("with OAuth, the metadata is public and outside the global prefix", () =>
    expect(report.oauth).toEqual([401, 200]));

  test("an identity that the model would supply stops the application", () => {
    expect(report.careless).toMatch(/Parameter who of Careless.act .*Injected/);
  });
});

test("the example shop holds its constraints, guards and hidden columns", async () => {
  const ran = await run("examples/nest-shop/main.ts");
  expect(ran).toEqual(succeeded);
  expect(ran.output.trimEnd().split("\n")).toEqual([
    "Without a key: 401",
    expect.stringMatching(/^customer orders_place failed: .*quantity: .*20/),
    expect.stringMatching(/^customer orders_place gave: .*"quantity":1/),
    `customer orders_refund failed: ${FORBIDDEN}`,
    "clerk orders_list gave: []",
    "clerk orders_refund failed: There is no order 2.",
    expect.stringMatching(/^clerk orders_refund gave: .*"status":"refunded"/),
    expect.stringMatching(/^customer orders_list gave: .*"name":"Customer"/),
  ]);
  expect(ran.output).not.toMatch(/costPrice|apiKey/);
}, 300_000);

test("the example shop type-checks", async () => {
  expect(await node(["node_modules/typescript-7/bin/tsc", "-p", "examples/nest-shop"])).toEqual({
    status: 0,
    output: "",
  });
});
