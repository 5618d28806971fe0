// @ts-check
// Another version of Node, for the tests that need one. It stays in build/, off the PATH of npm's scripts.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

const VERSIONS = { 20: "20.19.6", 24: "24.16.0" };

/**
 * The folder that holds a `node` of this major version: the one in NODE_<major>_BIN, or conda-forge's.
 * @param {keyof typeof VERSIONS} major
 */
export function nodeFolder(major) {
  const setting = `NODE_${major}_BIN`;
  const given = process.env[setting];
  if (given) return given;
  const prefix = join(import.meta.dirname, "../build", `node-${VERSIONS[major]}`);
  if (!existsSync(join(prefix, "bin/node"))) {
    try {
      execFileSync("micromamba", [
        "create",
        "-q",
        "-y",
        "-p",
        prefix,
        "-c",
        "conda-forge",
        `nodejs=${VERSIONS[major]}`,
      ]);
    } catch (cause) {
      throw new Error(`Install micromamba, or set ${setting} to a folder that holds Node ${major}.`, {
        cause,
      });
    }
  }
  return join(prefix, "bin");
}
