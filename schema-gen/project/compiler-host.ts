import { isTypesPath } from "../callers/types-file.js";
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
      const file = isTypesPath(path) ? undefined : cache.read(path);
      if (!file) return undefined;
      const how =
        typeof versionOrOptions === "object" ? versionOrOptions : { languageVersion: versionOrOptions };
      const versions = trees.get(file) ?? new Map<string, ts.SourceFile>();
      const key = `${settings} ${how.impliedNodeFormat}`;
      let tree = versions.get(key);
      if (!tree) {
        // We read comments ourselves, so the compiler need only parse those that hold types, in JavaScript.
        const jsDocParsingMode = ts.JSDocParsingMode.ParseForTypeInfo;
        tree = ts.createSourceFile(path, textToRead(path, file.text), { ...how, jsDocParsingMode });
        trees.set(file, versions.set(key, tree));
      }
      return tree;
    },
  };
  return host;
}

/** What is generated must not depend on what was generated before. */
function textToRead(path: string, text: string): string {
  if (formatOf(path, text) !== undefined) return `${headerFor("javascript")}\nexport {};`;
  // Without the generated declarations `InferTools` would be `any`, and a tool typed with it would accept anything.
  const isOurs = path.endsWith("/src/tool-types/tool-types.d.ts");
  return isOurs ? text.replace("type InferTools<Source> = ", "$&UnknownToTheGenerator & ") : text;
}
