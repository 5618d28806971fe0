// Preloaded into jest's workers and the processes that they start. Hundreds of those load the TypeScript compiler and
// end within a second, so most of their time would go into compiling JavaScript.
const { readFileSync, writeFileSync } = require("node:fs");
const Module = require("node:module");
const { dirname } = require("node:path");
const { setFlagsFromString } = require("node:v8");
const { Script } = require("node:vm");
const { isMainThread } = require("node:worker_threads");

const CACHE = process.env.COMPILER_CODE_CACHE;
const COMPILER = require.resolve("typescript");

// Optimize only the functions that are really hot. V8's default is 15 times lower.
if (isMainThread) setFlagsFromString("--interrupt-budget=2000000");

// Node 20 has no compile cache of its own.
let script;
const compile = Module.prototype._compile;
Module.prototype._compile = function (text, filename, ...rest) {
  if (filename !== COMPILER) return compile.call(this, text, filename, ...rest);
  script = new Script(Module.wrap(text), { filename, cachedData: readFileSync(CACHE, { flag: "a+" }) });
  const scope = [this.exports, Module.createRequire(filename), this, filename, dirname(filename)];
  return script.runInThisContext().apply(this.exports, scope);
};

/** Saves the compiler's code, with the functions that have run so far. */
exports.saveCache = () => writeFileSync(CACHE, script.createCachedData());
