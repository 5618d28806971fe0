// Packs toolcrib, and installs it with the locked tools in a folder outside the checkout.
// TOOLCHAINS_DIR names a folder to keep between runs, where the tools are then installed only once.
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { nodeFolder } from "../../scripts/other-node.js";
import { CHECKOUT, run } from "./shell.js";

const manifest = JSON.parse(readFileSync(join(CHECKOUT, "package.json"), "utf8"));

async function pack(work) {
  await run(CHECKOUT, `npm pack --silent --pack-destination "${work}"`);
  await run(work, `mv ${manifest.name}-${manifest.version}.tgz toolcrib.tgz`);
}

async function installTools(shared) {
  const lock = (folder) => readFileSync(join(folder, "package-lock.json"), "utf8");
  if (existsSync(join(shared, "node_modules")) && lock(shared) === lock(import.meta.dirname)) return;
  for (const file of ["package.json", "package-lock.json", ".npmrc"])
    cpSync(join(import.meta.dirname, file), join(shared, file));
  await run(shared, "npm ci --include=dev --prefer-offline --no-audit");
}

export default async function setUp() {
  const chosen = process.env.TOOLCHAINS_DIR ?? mkdtempSync(join(tmpdir(), "toolcrib-toolchains-"));
  mkdirSync(chosen, { recursive: true });
  const work = (process.env.TOOLCHAINS_WORK = realpathSync(chosen));
  const shared = join(work, "shared");
  for (const stale of ["alone", "shared/projects", "shared/node_modules/toolcrib"])
    rmSync(join(work, stale), { recursive: true, force: true });
  mkdirSync(shared, { recursive: true });

  await Promise.all([pack(work), installTools(shared)]);
  // The peers are the versions that the other tests run against.
  const peers = Object.keys(manifest.peerDependencies).map(
    (name) => `"${name}@${manifest.devDependencies[name]}"`,
  );
  await run(
    shared,
    `npm install --include=dev --no-save --prefer-offline --no-audit ../toolcrib.tgz ${peers.join(" ")}`,
  );
  for (const major of [20, 24, 26]) process.env[`NODE_${major}_BIN`] = nodeFolder(major);
}
