import { beforeAll, describe, expect, test } from "@jest/globals";
import { PLATFORMS, runFixture } from "./run-fixture.js";

const by = (name) => JSON.stringify({ by: name });
const UNKNOWN = "The call was denied: the caller is not known.";

let reports;
beforeAll(async () => void (reports = await runFixture("endpoint")), 300_000);

// `texts` are the answers of a provider's method without a guard, and of a route.
describe.each(PLATFORMS)("the MCP endpoint, on %s", (platform) => {
  let report;
  beforeAll(() => void (report = reports[platform]));

  test("runs no provider's method for a stranger, even behind a global guard that lets everybody in", () => {
    for (const outcome of [report.open, report.lenientGuard])
      expect(outcome).toMatchObject({
        texts: [UNKNOWN, by("nobody")],
        log: [expect.stringContaining("mcp.anonymous")],
      });
  });

  test("runs it with `anonymous`", () => {
    expect(report.anonymous).toMatchObject({
      texts: [by("nobody"), by("nobody")],
      challenge: null,
      cors: "*",
    });
  });

  test("runs it behind a global guard or `guards` that check a key, and adds a challenge to their 401", () => {
    for (const outcome of [report.globalKey, report.guards])
      expect(outcome).toMatchObject({
        status: 401,
        challenge: "Bearer",
        texts: [by("nobody"), by("nobody")],
        log: [],
      });
  });

  test("makes what `authenticate` or `oauth` finds the user of guards, methods and routes", () => {
    expect(report.authenticate).toMatchObject({ status: 401, cors: "*", texts: [by("right"), by("right")] });
    expect(report.oauth.texts).toEqual([by("token"), by("token")]);
  });

  test("keeps a user that the application sets", () =>
    expect(report.ownUser.texts).toEqual([by("app"), by("app")]));

  test("sends OAuth's challenge before a global guard answers, and keeps its metadata public", () => {
    expect(report.oauthAndGuard).toMatchObject({
      status: 401,
      challenge: expect.stringContaining("resource_metadata="),
      metadata: 200,
      texts: [by("token"), by("token")],
    });
  });

  test("can be marked public, which opens no tool", () => {
    expect(report.publicRoute.status).not.toBe(401);
    expect(report.publicRoute.texts).toEqual(Array(2).fill(expect.stringMatching(/denied.*Unauthorized/)));
  });

  test("takes its options from a provider", () => {
    expect(report.fromProvider).toMatchObject({ status: 401, texts: [by("right"), by("right")] });
  });

  test("offers each user their own tools, through search", () => {
    expect(report.boss).toMatchObject({
      names: ["call_tool", "search_tools"],
      texts: [by("boss"), by("boss")],
    });
    expect(report.guest.texts).toEqual([expect.stringMatching(/not found|no tool|unknown/i), by("guest")]);
  });

  test("runs a global interceptor once for each call, and logs no failure", () => {
    expect(report.intercepted).toMatchObject({
      texts: Array(2).fill('{"data":"nobody"}'),
      log: ["succeeded", "succeeded"],
    });
  });

  test("runs the guards of a resource for reading it and for its completions", () => {
    expect(report.resource.allowed).toEqual([
      expect.stringContaining("account a1"),
      expect.stringContaining('["a1"]'),
    ]);
    expect(report.resource.refused).toEqual([
      expect.stringContaining("Unauthorized"),
      expect.not.stringContaining("a1"),
    ]);
  });

  test("lets calls finish before providers are destroyed, and starts no more", () => {
    expect(report.shutdown).toEqual({
      succeeded: [true, true],
      late: expect.stringContaining("nothing ran"),
      log: ["started", "started", "finished", "finished", "closed"],
    });
  });

  test("refuses a misspelt option", () => expect(report.misspelt).toMatch(/guard.*guards/s));
});
