import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { connectMcp } from "toolcrib/mcp";
import { closing, fixture, isRunning } from "./support.js";

/** The hand-written server, with the ids of all the processes that it started. */
export function raw(quirks: string[] = [], moreTools: unknown[] = []) {
  const folder = mkdtempSync(join(tmpdir(), "toolcrib-mcp-"));
  closing({ close: () => rmSync(folder, { recursive: true }) });
  const PID_FILE = join(folder, "pids");
  writeFileSync(PID_FILE, "");
  const errors: Error[] = [];
  const options = {
    command: process.execPath,
    args: [fixture("raw-server.js"), ...quirks],
    env: { PID_FILE, MORE_TOOLS: JSON.stringify(moreTools), UNSET: undefined },
    onStderr() {},
    onError: (cause) => errors.push(cause),
  };
  const pids = () => readFileSync(PID_FILE, "utf8").split("\n").filter(Boolean).map(Number);
  const connect = async (more = {}) => closing(await connectMcp({ ...options, ...more }));
  return { options, connect, errors, pids, running: () => pids().filter(isRunning) };
}
