import { beforeAll, describe, expect, test } from "@jest/globals";
import { PLATFORMS, runFixture } from "./run-fixture.js";

let reports;
beforeAll(async () => void (reports = await runFixture("routed-calls")), 300_000);

describe.each(PLATFORMS)("a routed tool, on %s", (platform) => {
  let report;
  beforeAll(() => void (report = reports[platform]));

  test("is one request, which waits for the approver after its guards, and needs no port", () => {
    expect(report.approved).toEqual({
      text: '{"amount":5}',
      kind: "ok",
      log: ["guard 5", "asked", "paid 5", "logged 201"],
    });
  });

  test("asks no approver and no cache for a call that a guard refuses", () => {
    for (const refused of [report.refusedByGuard, report.cacheRefused])
      expect(refused).toMatchObject({ kind: "denied", log: ["guard 500", "logged 403"] });
  });

  test("ends its request without the handler if policy does not go on", () => {
    expect(report.refusedByPerson).toMatchObject({ kind: "denied", log: ["guard 5", "asked", "logged 304"] });
    expect(report.pending).toMatchObject({ kind: "pending", log: ["guard 5", "asked", "logged 304"] });
    expect(report.cacheAnswered).toMatchObject({ kind: "ok", log: ["guard 5", "logged 304"] });
  });

  test("sends nothing for invalid arguments", () =>
    expect(report.invalid).toMatchObject({ kind: "invalid-arguments", log: [] }));

  test("passes the guards again with the arguments that middleware has changed", () => {
    expect(report.changed.kind).toBe("denied");
    expect(report.changed.log.toSorted()).toEqual(["guard 5", "guard 500", "logged 304", "logged 403"]);
  });

  test("sends another request for a retry", () => {
    const steps = report.retried.log.filter((entry) => !entry.startsWith("logged"));
    expect(steps).toEqual(["guard 5", "asked", "paid 5", "guard 5", "asked", "paid 5"]);
  });

  test("keeps apart the attempts that middleware makes at once", () => {
    expect(report.fannedOut.text).toBe('{"amount":5}');
    expect(report.fannedOut.log.filter((entry) => entry.startsWith("paid")).toSorted()).toEqual([
      "paid 5",
      "paid 6",
    ]);
  });

  test("does not run once the application has ended its request", () => {
    expect(report.expired).toMatchObject({
      text: expect.stringContaining("Nothing ran"),
      log: ["guard 5", "logged 503"],
    });
  });

  test("gives a needsApproval predicate what the method gets", () => {
    expect(report.predicate).toMatchObject([
      { kind: "ok", log: [] },
      { kind: "denied", log: ["asked"] },
    ]);
  });

  test("leaves a hidden member out of an envelope", () =>
    expect(report.profile.text).toBe('{"data":{"name":"ann"}}'));

  test("leaves it out in another spelling too", () =>
    expect(report.renamed.text).toBe('{"first_name":"ann"}'));

  test("carries a job's user and address, the call's data and the trace, and an idempotency key of its own", () => {
    expect(JSON.parse(report.caller.text)).toEqual({
      user: { id: 1 },
      ip: "10.0.0.9",
      tenant: "acme",
      callId: "c1",
      span: "span",
      trace: "00-1",
      key: expect.stringMatching(/^[\da-f-]{36}$/),
    });
  });

  test("never comes from the loopback address by default", () =>
    expect(JSON.parse(report.unknownAddress.text).ip).toBe("0.0.0.0"));

  test("does not run without an Injected value", () => {
    expect(report.missingInjected).toMatchObject({
      kind: "execution",
      log: [expect.stringContaining("data.tenant")],
    });
  });

  test("hangs up on an abort", () =>
    expect(report.aborted).toMatchObject({ kind: "aborted", log: ["started", "hung up"] }));

  test("passes an LLMError on", () =>
    expect(report.llmError).toEqual({ text: "Try tomorrow.", kind: "llm", log: [] }));

  test("spells each list and object of a query as the route reads it", () => {
    expect(JSON.parse(report.query.text)).toEqual({
      range: { from: "1" },
      names: ["a"],
      tags: ["b", "c"],
      sort: [{ by: "d" }],
    });
    expect(report.splitItem.text).toMatch(/tags: has an item that would be split/);
  });

  test("works for an agent, with repair and with the user that the guards found", () => {
    expect(report.agent).toEqual({ text: '{"amount":7}', log: ["guard 7", "asked kim", "paid 7"] });
  });

  test("is refused without a request, outside Nest, and without HTTP", () => {
    expect([report.noRequest, report.direct, report.withoutHttp]).toMatchObject([
      { kind: "denied", log: [expect.stringContaining("need a request")] },
      { kind: "execution", log: [expect.stringContaining("NestTools.for(request)")] },
      { kind: "invalid-definition", log: [expect.stringContaining("needs HTTP")] },
    ]);
  });
});
