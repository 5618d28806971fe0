import { existsSync, readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { foldersFrom } from "../schema-gen/project/paths.js";

const OWN_FILE = fileURLToPath(import.meta.url);
const ROOT = foldersFrom(dirname(OWN_FILE)).find((folder) => existsSync(join(folder, "dist/cjs"))) ?? "";

/** The path of a built file of this package, such as `cjs/plugin/compiler.js`. */
export function builtFile(name: string): string {
  return join(ROOT, "dist", name);
}

/** The CommonJS build of the compiler, which can be loaded synchronously on the first cache miss. */
export const COMPILER_FILE = builtFile("cjs/plugin/compiler.js");

let manifests: string[] | undefined;

/** The package.json of toolcrib and of each dependency that shapes its output. */
export function toolManifests(): string[] {
  const manifestOf = (name: string, from: string): string =>
    createRequire(from).resolve(`${name}/package.json`);
  if (!manifests) {
    const own = join(ROOT, "package.json");
    const schemaGenerator = manifestOf("ts-json-schema-generator", own);
    manifests = [own, schemaGenerator, manifestOf("typescript", schemaGenerator), manifestOf("ajv", own)];
  }
  return manifests;
}

/** The versions of those packages, and the time of our build, which tells builds of one version apart. */
export function toolVersions(): string {
  const versions = toolManifests().map(
    (path) => (JSON.parse(readFileSync(path, "utf8")) as { version: string }).version,
  );
  return [...versions, statSync(COMPILER_FILE).mtimeMs].join(" ");
}
