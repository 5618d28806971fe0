import { beforeAll, describe, expect, test } from "@jest/globals";
import { PLATFORMS, runFixture } from "./run-fixture.js";

const FORBIDDEN = "The call was denied: Forbidden resource";

let reports;
beforeAll(async () => void (reports = await runFixture("providers")), 300_000);

describe.each(PLATFORMS)("a provider's method, on %s", (platform) => {
  let report;
  beforeAll(() => void (report = reports[platform]));

  test("the tools of every module are served, behind the global guard", () => {
    expect([report.names, report.anonymous]).toEqual([
      ["aliased", "cards", "fail", "greet", "pay", "profile", "rows", "verb", "whoami", "wipe"],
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
      log: [],
    });
    expect(report.profile.whole).not.toContain("secret");
  });

  test("an interceptor gets each value of an Observable", () =>
    expect(report.rows).toBe('[{"id":1},{"id":2}]'));

  test("an interceptor cannot bring back a hidden member, or transform one twice", () =>
    expect(report.cards).toBe('[{"number":"*12"}]'));

  test("an interceptor does not take a call for the GET that it came from", () =>
    expect(report.verb).toMatch(/^POST \/chat\/[\w-]+\?a=1$/));

  test("an interceptor cannot take two calls for one by their URL", () =>
    expect(new Set(report.urls).size).toBe(2));

  test("a pipe gets the model's values only", () => expect(report.greeting).toBe("HI ann"));

  test("a ValidationPipe strips what is not whitelisted, and transforms nothing twice", () => {
    expect(report.paid).toEqual({ isInstance: true, amount: 500, note: "hi" });
  });

  test("only the body of a 4xx reaches the model", () => {
    expect(report.errors).toMatchObject([
      { text: "status 409", log: [] },
      { text: '{"fields":{"name":"taken"}}', log: [] },
      { text: '{"message":[{"field":"name"}]}', log: [] },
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
});
