import { dirname, join, posix } from "node:path";
import { cached } from "../../src/json/cached.js";
import { ts } from "../compiler.js";
import { isGenerated } from "../emit/header.js";
import type { FileCache } from "../project/file-cache.js";
import { foldersFrom, generatedPathOf, isJavaScriptPath, isSourcePath } from "../project/paths.js";

/** How a relative import of a TypeScript file ends. */
type Ending = "js" | "ts" | "none";

/** What shows how a project writes its imports. */
export interface ImportStyleSources {
  /** The project's own options. */
  readonly options: ts.CompilerOptions;
  readonly files: Iterable<string>;
  readonly cache: FileCache;
}

const projectEndings = new WeakMap<ImportStyleSources, Ending[]>();

/** The specifier with which `path` imports its generated file, written as the file or its project writes them. */
export function generatedSpecifier(path: string, sources: ImportStyleSources): string {
  const { options, files, cache } = sources;
  const name = posix.basename(generatedPathOf(path));
  if (isJavaScriptPath(path)) return `./${name}`;
  const own = endingsIn(path, cache);
  let ending =
    commonest(own) ??
    commonest(cached(projectEndings, sources, () => [...files].flatMap((file) => endingsIn(file, cache))));
  const isModule = isModulePackage(path, cache);
  const { module = 0, moduleResolution, noEmit } = options;
  const followsNode = module >= ts.ModuleKind.Node16 && module <= ts.ModuleKind.NodeNext;
  // Node needs an extension in an ES module. Some bundlers, and jest, do not find a .ts file under .js.
  const isBundled = moduleResolution === ts.ModuleResolutionKind.Bundler && noEmit;
  ending ??= options.rewriteRelativeImportExtensions ? "ts" : isModule && !isBundled ? "js" : "none";
  if (ending === "none" && (!name.endsWith(".ts") || (followsNode && isModule && own.length === 0)))
    ending = "js";
  return `./${name.replace(/\.([cm]?)ts$/, ending === "none" ? "" : `.$1${ending}`)}`;
}

function endingsIn(path: string, cache: FileCache): Ending[] {
  const isTypeScript = isSourcePath(path) && !isJavaScriptPath(path);
  const text = isTypeScript && !isGenerated(path, cache) ? (cache.read(path)?.text ?? "") : "";
  return ts.preProcessFile(text).importedFiles.flatMap(({ fileName }): Ending[] => {
    if (!fileName.startsWith(".")) return [];
    if (/\.tsx?$/.test(fileName)) return ["ts"];
    // An import of a stylesheet, or of real JavaScript, needs its extension in any project.
    if (ts.sys.fileExists(join(dirname(path), fileName)) || /\.[cm][jt]s$|\?/.test(fileName)) return [];
    return [/\.jsx?$/.test(fileName) ? "js" : "none"];
  });
}

function commonest(endings: readonly Ending[]): Ending | undefined {
  const count = (ending: Ending): number => endings.filter((each) => each === ending).length;
  return (["js", "ts", "none"] as const).filter(count).sort((a, b) => count(b) - count(a))[0];
}

function isModulePackage(path: string, cache: FileCache): boolean {
  for (const folder of foldersFrom(dirname(path))) {
    const manifest = cache.read(join(folder, "package.json"));
    if (manifest) return /"type"\s*:\s*"module"/.test(manifest.text);
  }
  // Nothing says how the files are run, so assume modules: the compiler accepts `.js` in every mode.
  return true;
}
