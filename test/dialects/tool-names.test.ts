import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { mapNames, PORTABLE_NAMES } from "../../src/dialects/tool-names.js";

const LEGAL = /^[A-Za-z][A-Za-z0-9_]{0,63}$/;
const name = fc.oneof(
  fc.string({ unit: fc.constantFrom("a", ".", "_", "1", "é", "天", "😀"), maxLength: 4 }),
  fc.nat(9).map((digit) => "x".repeat(70) + digit),
);

test("every name gets its own legal name, and the way back", () => {
  fc.assert(
    fc.property(fc.uniqueArray(name), (names) => {
      const { toWire, fromWire } = mapNames(names, PORTABLE_NAMES);
      expect(names.map(toWire).filter((wire) => !LEGAL.test(wire))).toEqual([]);
      expect(names.map(toWire).map(fromWire)).toEqual(names);
      expect(names.filter((own) => LEGAL.test(own) && toWire(own) !== own)).toEqual([]);
    }),
    { seed: 1 },
  );
});

test("a mapped name stays with its tool when the list changes", () => {
  const lists = [["a.b"], ["a_b", "a/b", "a.b"], ["a.b", "a/b", "a_b"], []];
  expect(new Set(lists.map((names) => mapNames(names, PORTABLE_NAMES).toWire("a.b"))).size).toBe(1);
});

test("a tool that is named like another's substitute keeps its name", () => {
  const taken = mapNames(["a.b"], PORTABLE_NAMES).toWire("a.b");
  const { toWire, fromWire } = mapNames(["a.b", taken], PORTABLE_NAMES);
  expect([fromWire(taken), fromWire(toWire("a.b"))]).toEqual([taken, "a.b"]);
});
