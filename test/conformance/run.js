// Runs the official MCP conformance suite against the built package: `node test/conformance/run.js`.
// The server runs on this Node. The suite needs Node 22, which is fetched apart from it if this one is older.
import { execFile, execFileSync, execSync } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { nodeFolder } from "../../scripts/other-node.js";

const here = import.meta.dirname;
const root = join(here, "../..");

const BOTH_ERAS = [
  "tools-list",
  "tools-call-simple-text",
  "tools-call-image",
  "tools-call-audio",
  "tools-call-embedded-resource",
  "tools-call-mixed-content",
  "tools-call-error",
  "tools-call-with-progress",
  "json-schema-2020-12",
  "dns-rebinding-protection",
];
// Left out: tools-call-with-logging, -sampling and -elicitation, which need a tool to send requests and log
// messages to the client. 2026-07-28 dropped those scenarios, and a ToolContext offers none of the three.
const SCENARIOS = {
  "2025-11-25": [...BOTH_ERAS, "server-initialize", "ping"],
  "2026-07-28": [...BOTH_ERAS, "http-header-validation", "http-custom-header-server-validation"],
};

const node = Number.parseInt(process.versions.node) >= 22 ? process.execPath : join(nodeFolder(24), "node");
execSync("npm ci --ignore-scripts --no-audit --no-fund --loglevel=error", { cwd: here, stdio: "inherit" });
execFileSync(process.execPath, ["scripts/build.js", "--if-stale"], { cwd: root, stdio: "inherit" });

const suite = join(here, "node_modules/@modelcontextprotocol/conformance/dist/index.js");
const { startServer } = await import("./server.js");
const server = await startServer();
let failures = 0;
for (const [version, scenarios] of Object.entries(SCENARIOS)) {
  for (const scenario of scenarios) {
    const args = [suite, "server", "--url", server.url, "--scenario", scenario, "--spec-version", version];
    const run = await promisify(execFile)(node, args, { timeout: 120_000 }).catch((error) => error);
    // The suite also exits with 0 when it skipped the scenario.
    const checks = /Passed: ([1-9]\d*)\/\1, 0 failed/.exec(run.stdout)?.[1];
    if (!(run instanceof Error) && checks) {
      console.log(`pass  ${version}  ${scenario} (${checks})`);
    } else {
      failures++;
      console.log(`FAIL  ${version}  ${scenario}\n${run.stdout}${run.stderr || (run.message ?? "")}`);
    }
  }
}
await server.close();
console.log(`${Object.values(SCENARIOS).flat().length} scenarios, ${failures} failed`);
process.exit(failures > 0 ? 1 : 0);
