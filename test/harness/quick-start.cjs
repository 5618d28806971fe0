// Preloaded into jest's workers and the processes that they start. Hundreds of those load the TypeScript compiler and
// end within a second, so most of their time would go into compiling JavaScript.
const { readdirSync, readFileSync, writeFileSync } = require("node:fs");
const Module = require("node:module");
const { dirname, join, relative } = require("node:path");
const { setFlagsFromString } = require("node:v8");
const { Script } = require("node:vm");
const { isMainThread } = require("node:worker_threads");

// Optimize only the functions that are really hot. V8's default is 15 times lower.
if (isMainThread) setFlagsFromString("--interrupt-budget=2000000");

// Node 20 has no compile cache of its own. The process that finds this one empty fills it, as it ends.
const FOLDER = process.env.CODE_CACHE;
const CHECKOUT = join(__dirname, "../..");
const saved = new Set(readdirSync(FOLDER));
const isFilling = saved.size === 0;
const compile = Module.prototype._compile;
const scripts = new Map();

Module.prototype._compile = function (text, filename, format) {
  const name = encodeURIComponent(relative(CHECKOUT, filename));
  if (format === "module" || !(isFilling || saved.has(name)))
    return compile.call(this, text, filename, format);
  const cachedData = isFilling ? undefined : readFileSync(join(FOLDER, name));
  const script = new Script(Module.wrap(text), { filename, cachedData });
  scripts.set(name, script);
  const scope = [this.exports, Module.createRequire(filename), this, filename, dirname(filename)];
  return script.runInThisContext().apply(this.exports, scope);
};

if (isFilling) {
  process.on("exit", () => {
    for (const [name, script] of scripts) writeFileSync(join(FOLDER, name), script.createCachedData());
  });
}
