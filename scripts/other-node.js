// @ts-check
// Programs from conda-forge, for the tests that need them. They stay in build/, off the PATH of npm's scripts.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

const VERSIONS = { 20: "20.19.6", 24: "24.16.0", 26: "26.10.0" };

/**
 * The path of a program, which is installed with micromamba on first use.
 * @param {string} spec Its package, such as `nodejs=24.16.0`.
 * @param {string} program
 */
export function condaProgram(spec, program) {
  const prefix = join(import.meta.dirname, "../build", spec.replace("nodejs=", "node-"));
  const path = join(prefix, "bin", program);
  try {
    if (!existsSync(path))
      execFileSync("micromamba", ["create", "-q", "-y", "-p", prefix, "-c", "conda-forge", spec]);
  } catch (cause) {
    throw new Error(
      `Could not install ${spec}. Install micromamba, or see docs/contributing.md to use your own.`,
      { cause },
    );
  }
  return path;
}

/**
 * The folder that holds a `node` of this major version: the one in NODE_<major>_BIN, or conda-forge's.
 * @param {keyof typeof VERSIONS} major
 */
export function nodeFolder(major) {
  return process.env[`NODE_${major}_BIN`] || dirname(condaProgram(`nodejs=${VERSIONS[major]}`, "node"));
}
