import assert from "node:assert/strict";
import { defineTool } from "toolcrib";
import { interleaved, milliseconds, printRatios } from "../report.js";

const closed = (properties) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  additionalProperties: false,
});
const next = { $ref: "#/$defs/Node" };
const integer = { type: "integer" };
const tool = defineTool({
  name: "t",
  description: "",
  parameters: {
    type: "object",
    properties: { items: { type: "array", items: closed({ n: integer }) }, next },
    $defs: {
      Node: { anyOf: [closed({ next, a: integer }), closed({ next, b: integer }), { type: "boolean" }] },
    },
  },
  execute() {},
});

const items = (count, n) => JSON.stringify({ items: Array(count).fill({ n }) });
const chain = (depth, leaf) =>
  JSON.stringify({ next: Array.from({ length: depth }).reduce((next) => ({ next, b: 1 }), leaf) });

function sampler(args, ok) {
  return async () => {
    const start = performance.now();
    assert.equal((await tool.call(args)).ok, ok);
    return performance.now() - start;
  };
}

export async function limits() {
  const groups = [
    ["Items that need repair", (size) => sampler(items(size, "1"), true), 10_000, 100_000],
    ["Items that are refused", (size) => sampler(items(size, "x"), false), 10_000, 100_000],
    ["Depth of nested unions, with a bad leaf", (size) => sampler(chain(size, 5), false), 50, 100],
  ];
  for (const [title, make, small, large] of groups) {
    printRatios(
      title,
      await interleaved({ [small]: make(small), [large]: make(large) }, 7),
      "ms",
      String(small),
    );
  }
  const whole = items(2e6, 1);
  const past = {
    "JSON.parse of 16 MB": () => milliseconds(() => JSON.parse(whole)),
    "17 MB of text": sampler(items(2.2e6, 1), false),
    "17 MB as an object": sampler(JSON.parse(items(2.2e6, 1)), false),
    "a million levels": sampler("[".repeat(1e6), false),
    "too deep after 16 MB": sampler(`${whole.slice(0, -1)},"next":${"[".repeat(200)}`, false),
  };
  printRatios("Refusing arguments past the limits", await interleaved(past, 5), "ms", "JSON.parse of 16 MB");
}
