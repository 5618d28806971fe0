import { expect, test } from "@jest/globals";
import { codeMode } from "toolcrib/code";
import { simple } from "../call/tools.js";
import { collectGarbage } from "../collect-garbage.js";

test("the host does not keep the results of a run's earlier calls", async () => {
  const big = simple("big", ({ n }) => "x".repeat(2e6) + n);
  const heap = simple("heap", () => (collectGarbage(), process.memoryUsage().heapUsed));
  const code = `const before = await tools.heap();
    for (let n = 0; n < 15; n++) await tools.big({ n });
    return (await tools.heap()) - before;`;
  const { value } = await codeMode([big, heap], { maxComputeMs: 60_000 }).call("run_code", { code });
  expect(value).toBeLessThan(15e6);
}, 60_000);
