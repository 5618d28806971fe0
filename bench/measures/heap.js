import { pathToFileURL } from "node:url";
import { entryOf, node } from "../projects.js";
import { CALLS } from "../workload.js";

/** Runs in a process of its own, so that the heap holds nothing else. */
async function probe(entry, calls) {
  const { ToolBoxSet } = await import("toolcrib");
  const { tools } = await import(entry);
  const { Service } = await import(new URL("group0.js", entry));
  const { signal } = new AbortController();
  const repaired = { name: calls.small.name, text: calls.small.text.replace("3", '"3"') };
  const mix = [calls.small, calls.small, repaired, calls.refused];
  const call = (n) =>
    tools.call(mix[n % 4].name, mix[n % 4].text, n % 3 ? undefined : { signal, timeoutMs: 60_000 });
  // Each set holds a new instance and a set that outlives it.
  const build = () =>
    new ToolBoxSet([new Service(), tools], { onDuplicate: "first" }).call(calls.small.name, calls.small.text);
  const heapAfter = async (count, work) => {
    for (let n = 0; n < count; n++) await work(n);
    await new Promise((resolve) => setTimeout(resolve));
    globalThis.gc();
    return (process.memoryUsage().heapUsed / 1e6).toFixed(2);
  };
  console.log(
    `  a million calls      ${await heapAfter(50_000, call)} MB before, ${await heapAfter(1e6, call)} MB after`,
  );
  console.log(
    `  10,000 sets dropped  ${await heapAfter(2000, build)} MB before, ${await heapAfter(1e4, build)} MB after`,
  );
}

export function heap() {
  const args = JSON.stringify([pathToFileURL(entryOf("toolcrib", 10)), CALLS]);
  console.log("\nHeap after garbage collection");
  console.log(node(["--expose-gc", "--input-type=module", "-e", `await (${probe})(...${args})`]).trimEnd());
}
