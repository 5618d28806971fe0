// fixtures/format-3.tools.ts stands for the files that users have committed. Never generate it again.
import { describe, expect, test } from "@jest/globals";
import { toToolBox } from "toolcrib";
import { loadFixture } from "./load-fixture.js";

describe("a file of format 3", () => {
  const box = toToolBox(new (loadFixture("format-3").Everything)());
  const card = { holder: "Ann", number: "*42" };

  test("lists its tools, and not its resources and prompts", () => {
    expect(box.definitions().map(({ name }) => name)).toEqual(["pay", "update", "events", "untyped"]);
    expect(["resource", "prompt"].map((kind) => box.sideBox(kind).definitions()[0].name)).toEqual([
      "card",
      "letter",
    ]);
  });

  test("runs a schema", async () => {
    expect((await box.call("pay", { cents: 5 })).json).toEqual({ cents: 5, note: "none" });
    expect((await box.call("pay", { cents: -5 })).error.kind).toBe("invalid-arguments");
  });

  test("validates derived DTOs, and binds the caller's property", async () => {
    const update = (change, others = {}) =>
      box.call("update", { change, others, by: {} }, { data: { user: "kim" } });
    expect((await update({ active: true })).json).toEqual([true, [], "kim"]);
    expect((await update({ name: "Long" })).text).toContain("change.name");
    expect((await update({}, { a: { iban: "DE00", name: "A", active: true } })).text).toContain("IBAN");
  });

  test("writes what the return type lists", async () => {
    expect((await box.call("events", {})).json).toEqual([
      { kind: "in", card },
      { kind: "out", total: 1 },
    ]);
    expect((await box.call("untyped", {})).json).toEqual([card]);
  });
});
