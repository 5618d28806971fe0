import { node } from "../projects.js";
import { checkBudget, median, printRatios } from "../report.js";

/** Runs in a process of its own. Gives each step's time in µs, and the heap in bytes after every hundredth step. */
async function probe() {
  const { Agent, defineTool } = await import("toolcrib");
  const { scriptedModel } = await import("toolcrib/testing");
  const tools = defineTool({ name: "read", description: "", parameters: {}, execute: () => "x".repeat(200) });
  async function run() {
    const [times, heaps] = [[], []];
    let started;
    const onEvent = ({ type, index }) => {
      if (type === "step-start") started = performance.now();
      if (type !== "step-end") return;
      times.push((performance.now() - started) * 1000);
      if (index % 100 !== 0) return;
      globalThis.gc();
      heaps.push(process.memoryUsage().heapUsed);
    };
    const model = scriptedModel([...Array(1000).fill({ calls: [{ name: "read" }] }), { text: "Done." }]);
    await new Agent({ model, tools, maxSteps: 1001, onEvent }).run("Go.");
    return { times, heaps };
  }
  for (let warmUp = 0; warmUp < 5; warmUp++) await run();
  console.log(JSON.stringify(await run()));
}

export function longRun() {
  const { times, heaps } = JSON.parse(
    node(["--expose-gc", "--input-type=module", "-e", `await (${probe})()`]),
  );
  const [early, late] = ["steps 1 to 200", "steps 801 to 1,000"];
  const time = { [early]: median(times.slice(0, 200)), [late]: median(times.slice(800, 1000)) };
  printRatios("A scripted run of 1,000 steps: time of a step", time, "µs", early);
  checkBudget(time[late] / time[early], 1.5, "×");
  const growth = { [early]: (heaps[2] - heaps[0]) / 200_000, [late]: (heaps[10] - heaps[8]) / 200_000 };
  printRatios("Heap that a step adds, with its history", growth, "kB", early);
  checkBudget(growth[late] / growth[early], 1.5, "×");
}
