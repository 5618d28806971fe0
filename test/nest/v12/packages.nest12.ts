import { beforeAll, describe, expect, test } from "@jest/globals";
import { PLATFORMS, runFixture } from "../run-fixture.js";

let reports;
beforeAll(async () => void (reports = await runFixture("packages")), 300_000);

describe.each(PLATFORMS)("with Nest 12's packages, on %s", (platform) => {
  let report;
  beforeAll(() => void (report = reports[platform]));

  test("ConfigService gives the endpoint's options", () => expect(report.name).toBe("shop"));

  test("the 401 of a global passport guard has a challenge", () =>
    expect(report.stranger).toEqual([401, "Bearer"]));

  test("the model is shown the schema of each parameter", () => {
    expect(report.schemas.place).toMatchObject({
      properties: {
        product: { type: "string", description: "The product's name." },
        euros: { exclusiveMinimum: 0 },
      },
      required: ["product", "euros"],
    });
    expect(report.schemas.read).toMatchObject({
      properties: { id: { type: "integer", minimum: 1 }, lang: { enum: ["en", "de"] } },
      required: ["id"],
    });
  });

  test("a schema transforms once, and refuses", () => {
    expect(JSON.parse(report.placed)).toEqual({ product: "tea", euros: 200, user: { name: "ann" } });
    expect(report.refused).toEqual([
      expect.stringMatching(/euros/),
      expect.stringContaining("We sell no gold."),
    ]);
  });

  test("the pipe of a provider's method gets its schema", () => {
    expect(report.notes).toEqual(['{"text":"hi"}', expect.stringMatching(/^text: .*3/)]);
  });

  test("a tool shares its route's cache", () => {
    expect(report.reads.map((text) => JSON.parse(text).reads)).toEqual([1, 2, 1]);
  });

  test("a tool shares its route's rate limit, and no cache swallows it", () => {
    expect(report.cancels).toEqual([
      '["a"]',
      '["a","b"]',
      expect.stringMatching(/denied.*Too Many Requests/),
    ]);
  });
});
