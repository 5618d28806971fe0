// fixtures/format-1.tools.ts stands for the files that users have committed. Never generate it again.
import { describe, expect, test } from "@jest/globals";
import { toToolBox } from "toolcrib";
import { add, Everything, note } from "./fixtures/format-1.js";

describe("a file of format 1", () => {
  const box = toToolBox([new Everything(), add]);
  const tree = { kind: "branch", children: [{ kind: "leaf", at: "2030-01-31" }] };
  const args = {
    url: "https://example.com/",
    id: "9007199254740993",
    tags: ["a"],
    sizes: { s: 1 },
    bytes: "aGk=",
    tree,
  };

  test("gives its definitions", () => {
    expect(box.definitions().map(({ name }) => name)).toEqual(["converted", "bind", "whole", "add"]);
    expect(add.definition).toMatchObject({
      description: "Adds.",
      parameters: { required: ["left", "right"] },
      output: { type: "number" },
    });
  });

  test("converts", async () => {
    expect((await box.call("converted", args)).value).toEqual([
      new URL("https://example.com/"),
      9007199254740993n,
      new Set(["a"]),
      new Map([["s", 1]]),
      Uint8Array.from([104, 105]),
      { kind: "branch", children: [{ kind: "leaf", at: new Date("2030-01-31") }] },
    ]);
  });

  test("binds", async () => {
    const { value } = await box.call("bind", { to_whom: "Kim", words: ["a", "b"] }, { callId: "c" });
    expect(value).toEqual(["Kim", "c", 2, ["a", "b"]]);
    expect((await box.call("whole", { title: "Tea" })).value).toEqual({ title: "Tea", price: 1.5 });
    expect(await box.call("whole", {})).toMatchObject({ ok: true, value: undefined });
    expect((await box.call("add", '{"left": 1, "right": "2"}')).value).toBe(3);
  });

  test.each([
    ["converted", { ...args, tags: ["a", "a"] }, "tags"],
    [
      "converted",
      { ...args, tree: { kind: "branch", children: [{ kind: "leaf", at: "soon" }] } },
      "tree.children[0].at",
    ],
    ["whole", { title: "T" }, "title"],
    ["whole", { title: "Teapot" }, "title"],
    ["whole", { title: "Tea", price: 0.005 }, "price"],
  ])("refuses %s with %j", async (name, bad, path) => {
    expect((await box.call(name, bad)).text).toContain(`- ${path}: expected`);
  });

  test("gives a type's schema", () => {
    expect(note["~standard"].validate({ title: "Tea" })).toEqual({ value: { title: "Tea", price: 1.5 } });
  });
});
