// Runs the tests of toolcrib/nest on Nest 12, and those that need Nest 12 or its packages: `node test/nest/v12/run.js`.
// Its arguments choose test files. The fixtures, the example and the built package are copied beside this folder's Nest.
import { execFileSync, execSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { nodeFolder } from "../../../scripts/other-node.js";

const here = import.meta.dirname;
const root = join(here, "../../..");
const node = nodeFolder(24);
const env = {
  ...process.env,
  PATH: node + delimiter + process.env.PATH,
  NEST_FIXTURES: "test/nest/v12/build/fixtures",
};

if (!existsSync(join(here, "node_modules")))
  execSync("npm ci --ignore-scripts --no-audit --no-fund --loglevel=error", {
    cwd: here,
    env,
    stdio: "inherit",
  });
execFileSync(process.execPath, ["scripts/build.js", "--if-stale"], { cwd: root, stdio: "inherit" });

// A link would make toolcrib load the checkout's Nest.
const installed = join(here, "node_modules/toolcrib");
for (const folder of [installed, join(here, "build")]) rmSync(folder, { recursive: true, force: true });
for (const name of ["package.json", "dist"])
  cpSync(join(root, name), join(installed, name), { recursive: true });
for (const name of Object.keys(JSON.parse(readFileSync(join(root, "package.json"), "utf8")).dependencies)) {
  const link = join(installed, "node_modules", name);
  mkdirSync(dirname(link), { recursive: true });
  symlinkSync(join(root, "node_modules", name), link, "junction");
}

const filter = (path) => !/[\\/](?:node_modules|dist)$/.test(path);
for (const [from, to] of [
  ["test/nest/fixtures", "fixtures"],
  ["test/nest/v12/fixtures", "fixtures"],
  ["examples/nest-shop", "shop"],
])
  cpSync(join(root, from), join(here, "build", to), { recursive: true, filter });

const jest = [
  "--experimental-vm-modules",
  "--no-warnings=ExperimentalWarning",
  "node_modules/jest/bin/jest.js",
];
const tests = ["--testMatch", "**/test/nest/*.test.ts", "**/test/nest/v12/*.nest12.ts", "--"];
execFileSync(join(node, "node"), [...jest, "--runInBand", ...tests, ...process.argv.slice(2)], {
  cwd: root,
  env,
  stdio: "inherit",
});
