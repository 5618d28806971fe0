// Temporal's development server on loopback.
import { Client, Connection } from "@temporalio/client";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { condaProgram } from "../../scripts/other-node.js";

const ATTEMPTS = 3;
const START_MS = 90_000;

export async function kill(child) {
  if (child.exitCode === null && child.signalCode === null && child.kill("SIGKILL"))
    await once(child, "exit");
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

async function startOnce(temporal) {
  const port = String(await freePort());
  const address = `127.0.0.1:${port}`;
  const server = spawn(temporal, ["server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", port]);
  let output = "";
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (chunk) => (output += chunk));
  try {
    // It prints its address when it is ready.
    const deadline = Date.now() + START_MS;
    while (!output.includes(`:${port}\n`) || !output.includes("Server:")) {
      if (server.exitCode !== null || server.signalCode !== null || Date.now() > deadline)
        throw new Error("It did not become ready.");
      await sleep(100);
    }
    const connection = await Connection.connect({ address });
    await connection.workflowService.describeNamespace({ namespace: "default" });
    const stop = () => connection.close().finally(() => kill(server));
    return { address, client: new Client({ connection }), stop };
  } catch (cause) {
    await kill(server);
    throw new Error(`Temporal's server failed to start: ${cause.message}\n${output}`, { cause });
  }
}

/** Starts a server. It needs several free ports that nothing holds for it, so a failed start is tried again. */
export async function startDevServer() {
  const temporal = process.env.TEMPORAL_CLI ?? condaProgram("temporalio-cli", "temporal");
  for (let attempt = 1; ; attempt++) {
    try {
      return await startOnce(temporal);
    } catch (error) {
      if (attempt === ATTEMPTS) throw error;
      console.warn(error.message);
    }
  }
}
