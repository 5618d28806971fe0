// Makes the processes that tests start cheaper. See quick-start.cjs.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const QUICK_START = JSON.stringify(join(import.meta.dirname, "quick-start.cjs"));

const WARM_UP = `
  const ts = require("typescript");
  const program = ts.createProgram(["src/json/json.ts"], { lib: ["lib.es2022.d.ts"], types: [], skipLibCheck: true });
  ts.getPreEmitDiagnostics(program);
  program.emit(undefined, () => {});
  require(${QUICK_START}).saveCache();`;

export default function setUp() {
  const folder = mkdtempSync(join(tmpdir(), "toolcrib-tests-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  process.env.COMPILER_CODE_CACHE = join(folder, "typescript");
  process.env.NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ""} --require ${QUICK_START}`;
  // Node reads these at each start, and tests talk only to their own servers.
  delete process.env.NODE_EXTRA_CA_CERTS;
  execFileSync(process.execPath, ["--eval", WARM_UP]);
}
