// What a worker makes of a library once, instead of for each test file.
import { createRequire } from "node:module";
import { resolve, sep } from "node:path";
import vm from "node:vm";

/** No test changes a file in these. */
const LIBRARIES = ["node_modules", "dist"].map((name) => resolve(name) + sep);
const isLibrary = (path) => LIBRARIES.some((folder) => resolve(path).startsWith(folder));

const require = createRequire(import.meta.url);
const sourceFiles = new Map();

/** Makes the compiler parse each library's types once, as an editor does. */
function shareSourceFiles(generator) {
  const { ts } = generator;
  const createSourceFile = (path, text, how, ...rest) => {
    const parse = () => ts.createSourceFile(path, text, how, ...rest);
    if (!isLibrary(path)) return parse();
    const key = `${path} ${how.languageVersion} ${how.impliedNodeFormat} ${how.jsDocParsingMode}`;
    if (!sourceFiles.has(key)) sourceFiles.set(key, parse());
    return sourceFiles.get(key);
  };
  generator.ts = { ...ts, createSourceFile };
}

let isShared = false;

/** Loads a compiler, or the generator, outside the sandbox, where it stays warm. */
export function loadOutside(file) {
  if (!isShared && !file.includes("esbuild")) {
    shareSourceFiles(require("ts-json-schema-generator"));
    isShared = true;
  }
  return require(file);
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
