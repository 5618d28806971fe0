import { expect, test } from "@jest/globals";
import { z } from "zod";
import { attempt } from "../arguments/attempt.js";

const AT = "2031-04-09T08:00:00Z";

test.each([
  ["z.date()", z.date(), AT, new Date(AT)],
  ["z.coerce.date()", z.coerce.date().describe("When."), "2031-04-09", new Date("2031-04-09")],
  ["a list of optional dates", z.array(z.date().nullable()), [AT, null], [new Date(AT), null]],
  ["a date or other text", z.union([z.date(), z.string()]), "soon", "soon"],
  ["z.bigint()", z.bigint().positive(), "12345678901234567890", 12345678901234567890n],
])("%s takes JSON", async (_, value, sent, got) => {
  const schema = z.object({ value });
  expect((await attempt(schema, { value: sent })).received).toEqual([{ value: got }]);
  expect((await attempt(schema, { value: true })).result.error.kind).toBe("invalid-arguments");
});

test("a date's own checks run", async () => {
  const schema = z.object({ at: z.date().max(new Date(0), "too late") });
  expect((await attempt(schema, { at: AT })).result.text).toContain("- at: too late");
});
