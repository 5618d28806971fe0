import { isBuiltin, type LoadHook, type ResolveHook } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { compileOrThrow } from "../compile-or-throw.js";
import { withInlineMap } from "../output.js";
import { isProjectScript, TYPESCRIPT_FILE } from "../transform.js";
import { declaredFormat } from "./module-format.js";
import { aliasesByFile, existingSourceOf, resolveSource } from "./resolve-source.js";

/**
 * Node gives a CommonJS module from a hook a `require` that lacks `cache`, `extensions` and `main`. So this line
 * hands the file to the require hook. The code after it never runs: Node only scans it for the names of exports.
 */
const HAND_TO_REQUIRE = 'require("node:module")._extensions[".ts"](module, __filename); return;';

/** The URL of the TypeScript module that last imported each URL, or `null` for the program's entry. */
const importers = new Map<string, string | null>();
/** The URLs that were compiled to ES modules. */
const esModules = new Set<string>();

/** Node's `resolve` hook: finds files as TypeScript does. */
export const resolve: ResolveHook = async (specifier, context, nextResolve) => {
  const { parentURL } = context;
  const parent = parentURL?.startsWith("file:") ? fileURLToPath(parentURL) : undefined;
  const [, name = "", query = ""] = /^(#?[^?#]*)(.*)$/s.exec(specifier) ?? [];
  const source = parent && !isBuiltin(name) && !URL.canParse(name) && resolveSource(name, parent);
  let resolved;
  try {
    resolved = await nextResolve(source ? pathToFileURL(source).href + query : specifier, context);
  } catch (error) {
    // A package's `exports` or `imports` may name the JavaScript file of a TypeScript source.
    const { url } = error as { url?: string };
    const fallback = url?.startsWith("file:") && existingSourceOf(fileURLToPath(url));
    if (!fallback) throw error;
    resolved = await nextResolve(pathToFileURL(fallback).href, context);
  }
  const fromTypeScript = parent !== undefined && TYPESCRIPT_FILE.test(parent);
  if (parentURL === undefined || fromTypeScript) importers.set(resolved.url, parentURL ?? null);
  // TypeScript lets a module import JSON without an attribute.
  const isJson = fromTypeScript && resolved.url.endsWith(".json");
  return isJson ? { ...resolved, importAttributes: { type: "json" } } : resolved;
};

/** Node's `load` hook: compiles TypeScript, and JavaScript that has tools. */
export const load: LoadHook = (url, context, nextLoad) => {
  const path = url.startsWith("file:") ? fileURLToPath(url) : "";
  const isTypeScript = TYPESCRIPT_FILE.test(path);
  if (!isTypeScript && !isProjectScript(path)) return nextLoad(url, context);

  const importer = importers.get(url);
  // In a package without a `type`, what an ES module imports is an ES module too, so that default imports work.
  const format = declaredFormat(path) ?? (importer && esModules.has(importer) ? "module" : "detect");
  // Without a source, Node runs the entry through `require`, and sets `require.main`.
  const runByRequire = { format: "commonjs", shortCircuit: true } as const;
  if (format === "commonjs" && importer === null) return runByRequire;

  const { output, aliases } = compileOrThrow(path, format);
  aliasesByFile.set(path, aliases);
  if (!output) return nextLoad(url, context);
  if (output.format === "module") {
    esModules.add(url);
    return { format: "module", source: withInlineMap(output), shortCircuit: true };
  }
  if (importer === null) return runByRequire;
  return { ...runByRequire, source: HAND_TO_REQUIRE + output.code.replace(/^#!.*/, "") };
};
