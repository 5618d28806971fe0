// What a worker makes of a library once, instead of for each test file.
import { createRequire } from "node:module";
import { resolve, sep } from "node:path";
import vm from "node:vm";

/** No test changes a file in these. */
const LIBRARIES = ["node_modules", "dist"].map((name) => resolve(name) + sep);
const isLibrary = (path) => LIBRARIES.some((folder) => resolve(path).startsWith(folder));

const sourceFiles = new Map();

/** Loads a compiler outside the sandbox, where it stays warm. It parses each library's types once, as an editor does. */
export function loadOutside(file) {
  const loaded = createRequire(import.meta.url)(file);
  const { ts } = loaded;
  if (!ts) return loaded;
  const createSourceFile = (path, text, how, ...rest) => {
    const parse = () => ts.createSourceFile(path, text, how, ...rest);
    if (!isLibrary(path)) return parse();
    const key = `${path} ${how.languageVersion} ${how.impliedNodeFormat} ${how.jsDocParsingMode}`;
    if (!sourceFiles.has(key)) sourceFiles.set(key, parse());
    return sourceFiles.get(key);
  };
  return { ...loaded, ts: { ...ts, createSourceFile } };
}

const scripts = new Map();
const { compileFunction } = vm;

/** Compiles a CommonJS library once. Each test file still runs it afresh, in its own sandbox. */
export function compileOnce(code, parameters, options = {}) {
  const { filename, parsingContext } = options;
  // Code that calls `import()` is tied to the test file that it was compiled for.
  if (!parsingContext || !isLibrary(filename) || code.includes("import("))
    return compileFunction(code, parameters, options);
  if (!scripts.has(filename)) {
    const text = `(function (${parameters}) {\n${code}\n})`;
    scripts.set(filename, new vm.Script(text, { filename, lineOffset: -1 }));
  }
  return scripts.get(filename).runInContext(parsingContext);
}
