// Makes the processes that tests start cheaper. See quick-start.cjs.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

const own = (name) => join(import.meta.dirname, name);
const node = (...args) => promisify(execFile)(process.execPath, args);

export default async function setUp() {
  const folder = mkdtempSync(join(tmpdir(), "toolcrib-tests-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  // Node reads these at each start, and tests talk only to their own servers.
  delete process.env.NODE_EXTRA_CA_CERTS;
  const bundled = node(own("bundle-server.js"), (process.env.OUR_SERVER = join(folder, "our-server.mjs")));
  mkdirSync((process.env.CODE_CACHE = join(folder, "code")));
  process.env.NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ""} --require ${JSON.stringify(own("quick-start.cjs"))}`;
  await Promise.all([bundled, node(own("warm-up.cjs"), folder)]);
}
