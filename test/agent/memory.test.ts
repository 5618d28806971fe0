import { expect, test } from "@jest/globals";
import { Agent } from "toolcrib";
import { scriptedModel } from "toolcrib/testing";
import { collectGarbage } from "../collect-garbage.js";
import { calling, toolNamed } from "./sample-tools.js";

test("a late step of a long run keeps no copy of the history", async () => {
  const heaps = [];
  const onEvent = ({ type, index }) => {
    if (type !== "step-end" || ![2000, 2500].includes(index)) return;
    collectGarbage();
    heaps.push(process.memoryUsage().heapUsed);
  };
  const model = scriptedModel([...Array(2500).fill(calling("read")), { text: "Done." }]);
  await new Agent({ model, tools: toolNamed("read", () => "x"), maxSteps: 2501, onEvent }).run("Go.");
  // One array of the history for each step would be 36 kB by now.
  expect((heaps[1] - heaps[0]) / 500).toBeLessThan(10_000);
});
