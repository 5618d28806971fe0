// The server's CPU time for a call to a routed tool over MCP, beside its two parts. Every answer is checked.
import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import { Agent, request } from "node:http";
import { text } from "node:stream/consumers";
import { connect } from "../mcp/client.js";
import { checkBudget, interleaved, printRatios } from "../report.js";

const WARM_UP_CALLS = 2000;
const CALLS = 200;
const ROUNDS = 41;

async function measure(platform) {
  const execArgv = ["--import", "toolcrib/register"];
  const server = fork(new URL("../nest/server.ts", import.meta.url), [platform], { execArgv });
  const agent = new Agent({ keepAlive: true });
  let client;
  try {
    const [url] = await Promise.race([once(server, "message"), once(server, "exit")]);
    if (typeof url !== "string") throw new Error("The Nest application did not start.");
    client = await connect([`${url}/mcp`], "modern");
    async function route() {
      const sent = request(`${url}/sums`, {
        agent,
        method: "POST",
        headers: { "content-type": "application/json" },
      });
      const [response] = await once(sent.end('{"a":1,"b":1}'), "response");
      return (await text(response)) === "sum=2";
    }
    async function cpuMicroseconds() {
      server.send("cpu");
      const [{ user, system }] = await once(server, "message");
      return user + system;
    }
    const sampler =
      (call) =>
      async (count = CALLS) => {
        const before = await cpuMicroseconds();
        for (let done = 0; done < count; done++) assert.ok(await call());
        return ((await cpuMicroseconds()) - before) / count;
      };
    const samplers = {
      route: sampler(route),
      "MCP call without a route": sampler(() => client.call("plain")),
      "routed tool over MCP": sampler(() => client.call("routed")),
    };
    for (const sample of Object.values(samplers)) await sample(WARM_UP_CALLS);
    return await interleaved(samplers, ROUNDS);
  } finally {
    agent.destroy();
    client?.close();
    server.kill("SIGKILL");
  }
}

export async function nest() {
  for (const platform of ["Express", "Fastify"]) {
    const times = await measure(platform);
    printRatios(`NestJS on ${platform}, the server's CPU time for a call`, times, "µs", "route");
    console.log("  A routed tool, to the route plus an MCP call:");
    checkBudget(times["routed tool over MCP"] / (times.route + times["MCP call without a route"]), 1.2, "×");
  }
}
