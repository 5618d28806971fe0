import Module, { isBuiltin } from "node:module";
import { compileOrThrow } from "../compile-or-throw.js";
import { withInlineMap } from "../output.js";
import { isProjectScript, TYPESCRIPT_FILE } from "../transform.js";
import { aliasesByFile, existingSourceOf, resolveSource } from "./resolve-source.js";

interface CommonJsModule {
  readonly filename?: string | null;
  _compile(code: string, path: string, ...rest: unknown[]): unknown;
}

type Loader = (module: CommonJsModule, path: string) => void;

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

  const load: Loader = (module, path) => {
    const isTypeScript = TYPESCRIPT_FILE.test(path);
    if (!isTypeScript && !isProjectScript(path)) return loadJavaScript(module, path);
    const { output, aliases } = compileOrThrow(path, isTypeScript ? "commonjs" : "preserve");
    aliasesByFile.set(path, aliases);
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
    try {
      return resolveFilename.call(this, isNodes ? specifier : source, parent, ...rest);
    } catch (error) {
      // A package's `exports` or `imports` may name the JavaScript file of a TypeScript source.
      const missing = /^Cannot find module '(.+)'/.exec((error as Error).message)?.[1];
      const fallback = missing && missing !== specifier ? existingSourceOf(missing) : source;
      if (fallback === undefined) throw error;
      return resolveFilename.call(this, fallback, parent, ...rest);
    }
  };
}
