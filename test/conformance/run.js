// Runs the official MCP conformance suite against the built package: `node test/conformance/run.js [pattern]`.
// With a regular expression, only the scenarios whose name matches it run.
// Our server and client run on this Node. The suite needs Node 22, and a newer Node is fetched for it if needed.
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
  "completion-complete",
  ...["list", "read-text", "read-binary", "templates-read"].map((name) => `resources-${name}`),
  ...["list", "get-simple", "get-with-args", "get-embedded-resource", "get-with-image"].map(
    (name) => `prompts-${name}`,
  ),
];
// Left out: scenarios in which a tool logs, samples, or asks for a form of its own. Our only question is an approval.
const SERVER = {
  "2025-11-25": [
    ...BOTH_ERAS,
    "server-initialize",
    "ping",
    "tools-call-elicitation",
    "resources-subscribe",
    "resources-unsubscribe",
  ],
  "2026-07-28": [
    ...BOTH_ERAS,
    "caching",
    "sep-2164-resource-not-found",
    "http-header-validation",
    "http-custom-header-server-validation",
    ...[
      "request-state",
      "tampered-state",
      "missing-input-response",
      "non-tool-request",
      "result-type",
      "unsupported-methods",
      "validate-input",
    ].map((name) => `input-required-result-${name}`),
  ],
};

const AUTH = [
  "metadata-default",
  "scope-from-www-authenticate",
  "scope-from-scopes-supported",
  "scope-step-up",
  "pre-registration",
].map((name) => `auth/${name}`);
const CLIENT = {
  "2025-11-25": ["initialize", "tools_call", "elicitation-sep1034-client-defaults", "sse-retry", ...AUTH],
  "2026-07-28": [
    "tools_call",
    "request-metadata",
    "sep-2322-client-request-state",
    "http-custom-headers",
    "http-invalid-tool-headers",
    "json-schema-ref-no-deref",
    ...AUTH,
  ],
};

const node = Number.parseInt(process.versions.node) >= 22 ? process.execPath : join(nodeFolder(24), "node");
execSync("npm ci --ignore-scripts --no-audit --no-fund --loglevel=error", { cwd: here, stdio: "inherit" });
execFileSync(process.execPath, ["scripts/build.js", "--if-stale"], { cwd: root, stdio: "inherit" });

const suite = join(here, "node_modules/@modelcontextprotocol/conformance/dist/index.js");
const { startServer } = await import("./server.js");
const server = await startServer();
const sides = [
  ["server", SERVER, ["--url", server.url]],
  ["client", CLIENT, ["--command", `"${process.execPath}" client.js`]],
];
let total = 0;
let failures = 0;
for (const [side, versions, target] of sides) {
  for (const [version, scenarios] of Object.entries(versions)) {
    for (const scenario of scenarios.filter((name) => name.match(process.argv[2] ?? ""))) {
      const args = [suite, side, ...target, "--scenario", scenario, "--spec-version", version];
      const run = await promisify(execFile)(node, args, { cwd: here, timeout: 120_000 }).catch(
        (error) => error,
      );
      const output = `${run.stdout}${run.stderr}`;
      // The suite also exits with 0 when it skipped the scenario.
      const checks = /Passed: ([1-9]\d*)\/\1, 0 failed/.exec(output)?.[1];
      total++;
      if (!(run instanceof Error) && checks) {
        console.log(`pass  ${side}  ${version}  ${scenario} (${checks})`);
      } else {
        failures++;
        console.log(`FAIL  ${side}  ${version}  ${scenario}\n${output || run.message}`);
      }
    }
  }
}
await server.close();
console.log(`${total} scenarios, ${failures} failed`);
process.exit(failures > 0 || total === 0 ? 1 : 0);
