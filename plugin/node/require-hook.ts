import Module, { isBuiltin } from "node:module";
import { cached } from "../../src/json/cached.js";
import { freshSince, type Freshness } from "../cache/freshness.js";
import { withInlineMap } from "../output.js";
import { isProjectScript, TYPESCRIPT_FILE } from "../transform.js";
import { compileModule, noteImport } from "./loaded-modules.js";
import { existingSourceOf, resolveSource } from "./resolve-source.js";

interface CommonJsModule {
  readonly filename?: string | null;
  _compile(code: string, path: string, ...rest: unknown[]): unknown;
}

/** The hooks for ES modules give a `loadId`, which is the same for the modules of one load. */
type Loader = (module: CommonJsModule, path: string, loadId?: number) => void;

/** The internals of Node's CommonJS loader. Node 20 has no public way to hook `require`. */
interface CommonJsLoader {
  _extensions: Record<string, Loader> & { ".js": Loader };
  _resolveFilename(specifier: string, parent: CommonJsModule | undefined, ...rest: unknown[]): string;
}

/** Makes `require` load TypeScript, and JavaScript that has tools. */
export function hookRequire(): void {
  const loader = Module as unknown as CommonJsLoader;
  const { _extensions: extensions, _resolveFilename: resolveFilename } = loader;
  const loadJavaScript = extensions[".js"];

  const loadsById = new Map<number, Freshness>();

  const load: Loader = (module, path, loadId) => {
    const isTypeScript = TYPESCRIPT_FILE.test(path);
    if (!isTypeScript && !isProjectScript(path)) return loadJavaScript(module, path);
    const freshness = loadId === undefined ? undefined : cached(loadsById, loadId, () => freshSince());
    const output = compileModule(path, isTypeScript ? "commonjs" : "preserve", freshness);
    if (output) module._compile(withInlineMap(output), path);
    else loadJavaScript(module, path);
  };
  for (const extension of [".js", ".ts", ".tsx", ".cts", ".mts"]) extensions[extension] = load;

  loader._resolveFilename = function (specifier, parent, ...rest) {
    // `require.resolve(specifier, { paths })` does not start from the parent.
    const hasPaths = Boolean((rest[1] as { paths?: unknown } | undefined)?.paths);
    const from = !isBuiltin(specifier) && !hasPaths && parent?.filename;
    const source = from ? resolveSource(specifier, from) : undefined;
    // A folder's package.json may name another file than its index.
    const isNodes = source === undefined || (specifier.startsWith(".") && !TYPESCRIPT_FILE.test(source));
    let path: string;
    try {
      path = resolveFilename.call(this, isNodes ? specifier : source, parent, ...rest);
    } catch (error) {
      // A package's `exports` or `imports` may name the JavaScript file of a TypeScript source.
      const missing = /^Cannot find module '(.+)'/.exec((error as Error).message)?.[1];
      const fallback = missing && missing !== specifier ? existingSourceOf(missing) : source;
      if (fallback === undefined) throw error;
      path = resolveFilename.call(this, fallback, parent, ...rest);
    }
    noteImport(parent?.filename ?? undefined, specifier, path);
    return path;
  };
}
