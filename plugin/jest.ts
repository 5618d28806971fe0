import { hashOf } from "./cache/hash.js";
import { compileOrThrow } from "./compile-or-throw.js";
import type { SourceMap } from "./output.js";

/** The part of jest's transform options that is used here. */
interface TransformOptions {
  readonly configString: string;
  readonly instrument: boolean;
  readonly supportsStaticESM: boolean;
}

function process(source: string, path: string, options: TransformOptions): { code: string; map?: SourceMap } {
  const { output } = compileOrThrow(path, options.supportsStaticESM ? "jest-module" : "jest-commonjs");
  return output ? { code: output.code, map: output.map } : { code: source };
}

/** jest's own key covers only the file's text, but its schemas also depend on other files. So the output is the key. */
function getCacheKey(source: string, path: string, options: TransformOptions): string {
  return hashOf(
    JSON.stringify([path, process(source, path, options), options.configString, options.instrument]),
  );
}

/** A jest transformer that compiles TypeScript and gives tools their schemas. */
export default { process, getCacheKey };
