import { ts } from "../compiler.js";
import { formatOf, headerFor } from "../emit/header.js";
import type { CachedFile, FileCache } from "./file-cache.js";

/** Syntax trees by the version of the file and by how it was parsed. Programs share them, as an editor's do. */
export type SyntaxTrees = WeakMap<CachedFile, Map<string, ts.SourceFile>>;

// Only used to compute cache keys.
const registry = ts.createDocumentRegistry();

/** A host that reads through `cache`, and parses each version of a file once. */
export function createHost(
  folder: string,
  options: ts.CompilerOptions,
  cache: FileCache,
  trees: SyntaxTrees,
): ts.CompilerHost {
  const resolutions = ts.createModuleResolutionCache(folder, (path) => path, options);
  const settings = registry.getKeyForCompilationSettings(options);
  const host: ts.CompilerHost &
    Pick<ts.WatchCompilerHost<ts.BuilderProgram>, "useSourceOfProjectReferenceRedirect"> = {
    ...ts.createCompilerHost(options),
    getCurrentDirectory: () => folder,
    readFile: (path) => cache.read(path)?.text,
    getModuleResolutionCache: () => resolutions,
    // A referenced project's output may be missing or stale, and shows no decorators.
    useSourceOfProjectReferenceRedirect: () => true,
    getSourceFile(path, versionOrOptions) {
      const file = cache.read(path);
      if (!file) return undefined;
      const how =
        typeof versionOrOptions === "object" ? versionOrOptions : { languageVersion: versionOrOptions };
      const versions = trees.get(file) ?? new Map<string, ts.SourceFile>();
      const key = `${settings} ${how.impliedNodeFormat}`;
      let tree = versions.get(key);
      if (!tree) {
        // Generated files are long, and what is generated must not depend on what was generated before.
        const text =
          formatOf(path, file.text) === undefined ? file.text : `${headerFor("javascript")}\nexport {};`;
        // We read comments ourselves, so the compiler need only parse those that hold types, in JavaScript.
        const jsDocParsingMode = ts.JSDocParsingMode.ParseForTypeInfo;
        tree = ts.createSourceFile(path, text, { ...how, jsDocParsingMode });
        trees.set(file, versions.set(key, tree));
      }
      return tree;
    },
  };
  return host;
}
