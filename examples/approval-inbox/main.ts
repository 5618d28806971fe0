// Starts the service, leaves a run waiting, kills the service, and answers in a new one.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const folder = mkdtempSync(join(tmpdir(), "approval-inbox-"));

async function startService() {
  const script = fileURLToPath(new URL("server.ts", import.meta.url));
  const child = spawn(process.execPath, [...process.execArgv, script, folder], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const url = String(await once(child.stdout, "data")).trim();
  return {
    request: (path: string, body?: object) =>
      fetch(url + path, body && { method: "POST", body: JSON.stringify(body) }),
    kill: () => child.kill("SIGKILL") && once(child, "exit"),
  };
}

const first = await startService();
await first.request("/runs", { prompt: "My order arrived broken. Please refund 250 euros." });
await first.kill();

const second = await startService();
const [{ run, callId, name, args }] = await (await second.request("/inbox")).json();
console.log(`Waiting after the restart: ${name} ${JSON.stringify(args)}`);
console.log(`Answer: ${(await (await second.request(`/runs/${run}`, { [callId]: true })).json()).text}`);
console.log(`A second approval: ${(await second.request(`/runs/${run}`, { [callId]: true })).status}`);
console.log(`Refunds made: ${readdirSync(join(folder, "refunds")).length}`);
await second.kill();
rmSync(folder, { recursive: true });
