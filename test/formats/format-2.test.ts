// fixtures/format-2*.tools.ts stand for the files that users have committed. Never generate them again.
import { describe, expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import * as toolcrib from "toolcrib";
import { dtoProject } from "../class-validator/dto-project.js";
import { FIXTURES, loadFixture } from "./load-fixture.js";

describe("a file of format 2", () => {
  const { Everything, add, node } = loadFixture("format-2");
  const box = toolcrib.toToolBox(new Everything());
  const hiding = toolcrib.toToolBox(new (loadFixture("format-2-hidden").Hiding)());
  const leaf = { kind: "leaf", at: "2030-01-31" };

  test("gives its definitions and its description", () => {
    const names = box.definitions().map(({ name }) => name);
    expect(names).toEqual(["bank_supplied", "bank_accounts", "bank_pay", "bank_convert"]);
    expect(box.description).toBe("All that format 2 adds.");
  });

  test("binds what the caller supplies", async () => {
    const { value } = await box.call("bank_supplied", { note: "hi" }, { data: { user: "kim" }, callId: "c" });
    expect(value).toEqual(["kim", "hi", false, "c", "none"]);
    expect((await add.call({ left: 1, right: 2 })).value).toBe(3);
  });

  test("hides members", async () => {
    expect(JSON.parse((await box.call("bank_accounts", {})).text)).toEqual([{ id: "1" }]);
  });

  test.each([
    ["subclass", { id: 1, extra: 1 }],
    ["untyped", { deep: [{ id: 1 }] }],
    ["closed", { id: 1 }],
    ["copied", { id: 1, more: 2 }],
    ["maps", [{ a: { id: 1 } }, [[{ id: 1 }, { id: 1 }]]]],
    [
      "events",
      [
        { kind: "in", data: { id: 1 } },
        { kind: "out", data: { id: 2, hash: "shown" } },
      ],
    ],
  ])("hides in `%s` what it hid, and keeps the rest", async (name, json) => {
    expect((await hiding.call(name, {})).json).toEqual(json);
    expect((await hiding.call(name, {}, { serialize: (data) => ({ data }) })).json).toEqual({ data: json });
  });

  test("runs class-validator", async () => {
    expect((await box.call("bank_pay", { iban: "DE89370400440532013000" })).value).toBe(true);
    expect((await box.call("bank_pay", { iban: "DE00" })).text).toMatch(/- iban: .*IBAN/);
  });

  test("validates and converts", async () => {
    const args = {
      tree: { kind: "branch", children: [leaf] },
      url: "https://example.com/",
      sizes: { s: "1" },
    };
    const converted = { kind: "leaf", at: new Date("2030-01-31") };
    expect((await box.call("bank_convert", args)).value).toEqual([
      { kind: "branch", children: [converted] },
      new URL("https://example.com/"),
      new Map([["s", 1n]]),
    ]);
    expect((await box.call("bank_convert", { ...args, tree: { ...leaf, at: "soon" } })).text).toContain(
      "tree.at",
    );
    expect(node["~standard"].validate(leaf)).toEqual({ value: converted });
  });
});

test("files of each format compile", () => {
  const names = ["format-1.ts", "format-1.tools.ts", "format-2.ts", "format-2.tools.ts"];
  const files = names.map((name) => [name, readFileSync(`${FIXTURES}/${name}`, "utf8")]);
  const project = dtoProject(Object.fromEntries(files), { noEmit: true });
  expect(project.compile()).toBe("");
  project.edit("format-1.ts", "whole(note?: Note)", "whole(note?: Note, more?: 1)");
  project.edit("format-2.ts", "iban!: string", "iban?: string");
  expect(project.compile()).toMatch(
    /^format-1\.ts[^]*toolcrib generate[^]*^format-2\.ts[^]*toolcrib generate/m,
  );
});
