import { beforeAll, describe, expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { PLATFORMS, runFixture } from "./run-fixture.js";

const scenarios = JSON.parse(readFileSync(new URL("fixtures/scenarios.json", import.meta.url), "utf8"));
const setUps = PLATFORMS.flatMap((platform) =>
  ["url", "header", "media type"].map((kind) => [platform, kind]),
);

let report;
beforeAll(async () => void (report = await runFixture("both-ways")), 600_000);

describe.each(setUps)("on %s, with a prefix and the version in the %s", (platform, versioning) => {
  test.each(Object.keys(scenarios))("a tool does and answers as its route does: %s", (name) => {
    const { route, tool } = report[platform][versioning].outcomes[name];
    expect(route.status).toBe(scenarios[name][0]);
    expect([tool.log, tool.isError]).toEqual([route.log, route.status >= 400]);
    if (route.status >= 500) {
      expect([tool.text, tool.errors]).toEqual([
        "Tool execution failed",
        [expect.stringContaining("secret")],
      ]);
      return;
    }
    expect(tool.errors).toEqual([]);
    if (route.status !== 204) expect(tool.text.replace("The call was denied: ", "")).toBe(route.text);
  });

  test("a value that would reach another route, or mean something else, runs nothing", () => {
    const { strays, strayLog } = report[platform][versioning];
    expect(strays).toEqual([
      ...Array(2).fill(expect.stringMatching(/title: makes the address of something else/)),
      ...Array(3).fill(expect.stringMatching(/title: is part of the address/)),
      expect.stringMatching(/title: .*surrogate/),
      expect.stringMatching(/shelf: makes the address of something else/),
      expect.stringMatching(/ids: cannot be an empty list/),
    ]);
    expect(strayLog).toEqual([]);
  });
});

describe("the definition of a routed tool", () => {
  const listed = (name) => report.express.url.tools.find((tool) => tool.name === name);

  test("has the texts of @ApiOperation", () =>
    expect(listed("search").description).toBe("Search.\n\nNewest first."));

  test("has the hints of its verb", () => {
    expect([listed("list"), listed("remove"), listed("order")].map((tool) => tool.annotations)).toEqual([
      expect.objectContaining({ readOnlyHint: true }),
      expect.objectContaining({ destructiveHint: true }),
      undefined,
    ]);
  });

  test("has the types and defaults of the standard pipes, and the texts of @ApiQuery", () => {
    expect(listed("list").inputSchema).toEqual({
      type: "object",
      properties: {
        q: { type: "string", description: "Words of the title." },
        page: { type: "integer", default: 1 },
        inStock: { type: "boolean" },
        format: { type: "string", enum: ["paper", "audio"] },
        ids: { type: "array", items: { type: "number" } },
      },
      additionalProperties: false,
    });
  });

  test("asks for the id of an entity", () => {
    expect(listed("book").inputSchema).toMatchObject({ required: ["id"] });
    expect(listed("book").inputSchema.properties).toEqual({
      id: { type: "integer", description: "The book's number." },
    });
  });

  test("asks for a variable of the path that no parameter takes", () => {
    expect(listed("pay").inputSchema.required).toEqual(["amount", "userId"]);
  });

  test("does not ask for what the request gives", () =>
    expect(listed("me").inputSchema.properties).toEqual({}));
});
