import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { foldersFrom } from "../../schema-gen/project/paths.js";
import { decodeSource } from "../../schema-gen/project/source-text.js";
import { cached } from "../../src/json/cached.js";

const typeByFolder = new Map<string, unknown>();

/** The module format that a file's extension or the nearest package.json sets, if either does. */
export function declaredFormat(path: string): "module" | "commonjs" | undefined {
  if (/\.m[jt]s$/.test(path)) return "module";
  if (/\.c[jt]s$/.test(path)) return "commonjs";
  const type = cached(typeByFolder, dirname(path), () => {
    const manifests = foldersFrom(dirname(path)).map((folder) => join(folder, "package.json"));
    const nearest = manifests.find((manifest) => existsSync(manifest));
    const text = nearest ? decodeSource(readFileSync(nearest)).text : "{}";
    return (JSON.parse(text) as { type?: unknown }).type ?? null;
  });
  return type === "module" || type === "commonjs" ? type : undefined;
}
