// Calls per second over Streamable HTTP. Each server is a process of its own on loopback, and every answer is checked.
import { fork } from "node:child_process";
import { once } from "node:events";
import { connect } from "../mcp/client.js";
import { checkBudget, interleaved, printRatios } from "../report.js";

const CONTENDERS = {
  modern: ["toolcrib", "bare SDK"],
  legacy: ["toolcrib", "bare SDK", "fastmcp, stateless", "fastmcp, sessions"],
};
const WARM_UP_MS = 3000;
const ROUND_MS = 1000;
const ROUNDS = 5;

/** Runs `clients` concurrent clients against `instances` servers of each contender. Gives median calls per second. */
async function measure(era, contenders, { clients, instances }) {
  const stops = [];
  const samplers = {};
  const lost = {};
  try {
    for (const [label, [contender, tools]] of Object.entries(contenders)) {
      const urls = [];
      while (urls.length < instances) {
        const child = fork(new URL("../mcp/server.js", import.meta.url), [contender, String(tools)]);
        stops.push(() => child.kill("SIGKILL"));
        const [url] = await Promise.race([once(child, "message"), once(child, "exit")]);
        if (typeof url !== "string") throw new Error(`The server of ${label} did not start.`);
        urls.push(url);
      }
      const order = (index) => (index % 2 ? urls.toReversed() : urls);
      const all = await Promise.all(
        Array.from({ length: clients }, (_, index) => connect(order(index), era)),
      );
      stops.push(...all.map((client) => client.close));
      lost[label] = 0;
      samplers[label] = async (ms = ROUND_MS) => {
        const start = performance.now();
        let done = 0;
        await Promise.all(
          all.map(async (client) => {
            while (performance.now() - start < ms) {
              if (await client.call(`add_${tools - 1}`)) done++;
              else lost[label]++;
            }
          }),
        );
        return (done * 1000) / (performance.now() - start);
      };
      await samplers[label](WARM_UP_MS);
    }
    return { rates: await interleaved(samplers, ROUNDS), lost };
  } finally {
    for (const stop of stops) stop();
  }
}

const withTools = (era, count, suffix = "") =>
  Object.fromEntries(CONTENDERS[era].map((name) => [name + suffix, [name, count]]));

function printLost(lost) {
  console.log(
    `  Lost calls: ${Object.entries(lost)
      .map(([name, count]) => `${name} ${count}`)
      .join("; ")}`,
  );
  const ours = Object.entries(lost).filter(([name]) => name.startsWith("toolcrib"));
  checkBudget(Math.max(...ours.map(([, count]) => count)), 0, " lost");
}

export async function mcp() {
  for (const era of Object.keys(CONTENDERS)) {
    const contenders = { ...withTools(era, 10, " 10"), ...withTools(era, 5000, " 5,000") };
    const { rates, lost } = await measure(era, contenders, { clients: 4, instances: 1 });
    printRatios(`MCP, ${era} protocol, 4 clients, by number of tools`, rates, "calls/s", "bare SDK 10");
    printLost(lost);
    console.log("  Time for a call at 10 tools, to the bare SDK's:");
    checkBudget(rates["bare SDK 10"] / rates["toolcrib 10"], 1.1, "×");
    console.log("  Time for a call at 5,000 tools, to ours at 10:");
    checkBudget(rates["toolcrib 10"] / rates["toolcrib 5,000"], 1.25, "×");
  }
}

export async function mcpLoad() {
  for (const era of Object.keys(CONTENDERS)) {
    const { rates, lost } = await measure(era, withTools(era, 10), { clients: 200, instances: 2 });
    printRatios(
      `MCP, ${era} protocol, 200 clients across 2 instances, 10 tools`,
      rates,
      "calls/s",
      "bare SDK",
    );
    printLost(lost);
  }
}
