// Makes the processes that tests start cheaper. See quick-start.cjs.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const QUICK_START = JSON.stringify(join(import.meta.dirname, "quick-start.cjs"));

export default function setUp() {
  const folder = mkdtempSync(join(tmpdir(), "toolcrib-tests-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  mkdirSync((process.env.CODE_CACHE = join(folder, "code")));
  process.env.NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ""} --require ${QUICK_START}`;
  // Node reads these at each start, and tests talk only to their own servers.
  delete process.env.NODE_EXTRA_CA_CERTS;
  execFileSync(process.execPath, [join(import.meta.dirname, "warm-up.cjs"), folder]);
}
