import {
  isBuiltin,
  type LoadHook,
  type ResolveFnOutput,
  type ResolveHook,
  type ResolveHookContext,
} from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";
import { withInlineMap } from "../output.js";
import { isProjectScript, TYPESCRIPT_FILE } from "../transform.js";
import { compiledModule, compileModule, noteImport } from "./loaded-modules.js";
import { declaredFormat } from "./module-format.js";
import { existingSourceOf, resolveSource } from "./resolve-source.js";

type NextResolve = (specifier: string, context: ResolveHookContext) => ResolveFnOutput;

/** The URL of the TypeScript module that last imported each URL, or `null` for the program's entry. */
const importers = new Map<string, string | null>();
/** The URLs that were compiled to ES modules. */
const esModules = new Set<string>();

/** Node's `resolve` hook, on the thread of `module.register`: finds files as TypeScript does. */
export const resolve: ResolveHook = async (specifier, context, nextResolve) => {
  let resolved;
  try {
    resolved = await nextResolve(preferSource(specifier, context), context);
  } catch (error) {
    resolved = await nextResolve(sourceOfMissing(error), context);
  }
  return noteResolved(specifier, context, resolved);
};

/** Node's `load` hook: compiles TypeScript, and JavaScript that has tools. */
export const load: LoadHook = (url, context, nextLoad) => {
  const path = pathOf(url) ?? "";
  const isTypeScript = TYPESCRIPT_FILE.test(path);
  if (!isTypeScript && !isProjectScript(path)) return nextLoad(url, context);

  const importer = importers.get(url);
  // In a package without a `type`, what an ES module imports is an ES module too, so that default imports work.
  const format = declaredFormat(path) ?? (importer && esModules.has(importer) ? "module" : "detect");
  // Without a source, Node runs the entry through `require`, and sets `require.main`.
  const runByRequire = { format: "commonjs", shortCircuit: true } as const;
  if (format === "commonjs" && importer === null) return runByRequire;

  const output = compileModule(path, format);
  if (!output) return nextLoad(url, context);
  if (output.format === "module") {
    esModules.add(url);
    return { format: "module", source: withInlineMap(output), shortCircuit: true };
  }
  if (importer === null) return runByRequire;
  return { ...runByRequire, source: handToRequire(path) + output.code.replace(/^#!.*/, "") };
};

/** The same hooks for `module.registerHooks`. That also calls them for `require`, which has a hook of its own. */
export const synchronousHooks = {
  resolve(specifier: string, context: ResolveHookContext, nextResolve: NextResolve): ResolveFnOutput {
    if (isRequire(context)) return nextResolve(specifier, context);
    let resolved;
    try {
      resolved = nextResolve(preferSource(specifier, context), context);
    } catch (error) {
      resolved = nextResolve(sourceOfMissing(error), context);
    }
    return noteResolved(specifier, context, resolved);
  },
  load: ((url, context, nextLoad) =>
    isRequire(context) ? nextLoad(url, context) : load(url, context, nextLoad)) satisfies LoadHook,
};

function isRequire({ conditions = [] }: { readonly conditions?: readonly string[] }): boolean {
  return conditions.includes("require");
}

function preferSource(specifier: string, { parentURL }: ResolveHookContext): string {
  const parent = pathOf(parentURL);
  const [, name = "", query = ""] = /^(#?[^?#]*)(.*)$/s.exec(specifier) ?? [];
  const source = parent && !isBuiltin(name) && !URL.canParse(name) && resolveSource(name, parent);
  return source ? pathToFileURL(source).href + query : specifier;
}

/** A package's `exports` or `imports` may name the JavaScript file of a TypeScript source. Rethrows any other error. */
function sourceOfMissing(error: unknown): string {
  const missing = pathOf((error as { url?: string }).url);
  const source = missing && existingSourceOf(missing);
  if (!source) throw error;
  return pathToFileURL(source).href;
}

function noteResolved(
  specifier: string,
  { parentURL }: ResolveHookContext,
  resolved: ResolveFnOutput,
): ResolveFnOutput {
  const parent = pathOf(parentURL);
  noteImport(parent, specifier, pathOf(resolved.url) ?? "");
  const fromTypeScript = parent !== undefined && TYPESCRIPT_FILE.test(parent);
  if (parentURL === undefined || fromTypeScript) importers.set(resolved.url, parentURL ?? null);
  // TypeScript lets a module import JSON without an attribute.
  const isJson = fromTypeScript && resolved.url.endsWith(".json");
  return isJson ? { ...resolved, importAttributes: { type: "json" } } : resolved;
}

/**
 * Node gives a CommonJS module from a hook a `require` that lacks `cache`, `extensions` and `main`. So this line
 * hands the file to the require hook. The code after it never runs: Node only scans it for the names of exports.
 */
function handToRequire(path: string): string {
  const loadId = compiledModule(path)?.load.project;
  return `require("node:module")._extensions[".ts"](module, __filename, ${loadId}); return;`;
}

function pathOf(url: string | undefined): string | undefined {
  return url?.startsWith("file:") ? fileURLToPath(url) : undefined;
}
