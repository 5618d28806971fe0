import { node } from "../projects.js";
import { checkBudget, median, printRatios } from "../report.js";

/** Runs in a process of its own. Gives, for 15 runs, each step's time in µs and the heap after every 100th step. */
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
  const runs = [];
  while (runs.length < 20) runs.push(await run());
  console.log(JSON.stringify(runs.slice(5)));
}

export function longRun() {
  const runs = JSON.parse(node(["--expose-gc", "--input-type=module", "-e", `await (${probe})()`]));
  const [early, late] = ["steps 101 to 300", "steps 801 to 1,000"];
  const timeFrom = (step) => median(runs.flatMap(({ times }) => times.slice(step, step + 200)));
  const growthFrom = (step) =>
    median(runs.map(({ heaps }) => (heaps[step / 100 + 2] - heaps[step / 100]) / 200_000));
  const time = { [early]: timeFrom(100), [late]: timeFrom(800) };
  printRatios("A scripted run of 1,000 steps: time of a step", time, "µs", early);
  checkBudget(time[late] / time[early], 1.5, "×");
  const growth = { [early]: growthFrom(100), [late]: growthFrom(800) };
  printRatios("Heap that a step adds, with its history", growth, "kB", early);
  checkBudget(growth[late] / growth[early], 1.5, "×");
}
