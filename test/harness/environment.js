// Inside jest's sandbox a compiler is slow, and each test file would load it and warm it up again.
// So a worker loads those that jest.config.js names once, outside the sandbox, and parses each library's types once, as an editor does.
import { TestEnvironment } from "jest-environment-node";
import { AsyncLocalStorage } from "node:async_hooks";
import { createRequire } from "node:module";
import { resolve, sep } from "node:path";
import { runInContext } from "node:vm";

/** In the sandbox, each read of a global calls into C++. A constant of the same name does not. No test replaces these. */
const BUILT_INS = `const {
  Array, ArrayBuffer, BigInt, Boolean, Error, JSON, Map, Math, Number, Object, Promise, Reflect, RegExp, Set, String,
  Symbol, WeakMap, WeakSet,
} = globalThis;`;

/** No test changes a file in these. */
const LIBRARIES = ["node_modules", "dist"].map((name) => resolve(name) + sep);
const libraryFiles = new Map();

function loadOutside(file) {
  const loaded = createRequire(import.meta.url)(file);
  const { ts } = loaded;
  if (!ts) return loaded;
  const createSourceFile = (path, text, how, ...rest) => {
    const parse = () => ts.createSourceFile(path, text, how, ...rest);
    if (!LIBRARIES.some((folder) => resolve(path).startsWith(folder))) return parse();
    const key = `${path} ${JSON.stringify(how)}`;
    if (!libraryFiles.has(key)) libraryFiles.set(key, parse());
    return libraryFiles.get(key);
  };
  return { ...loaded, ts: { ...ts, createSourceFile } };
}

// Jest makes one of these for each test file. Until it is disabled, every promise of every later file pays for it.
const storages = new Set();
const { run } = AsyncLocalStorage.prototype;
AsyncLocalStorage.prototype.run = function (...args) {
  storages.add(this);
  return run.apply(this, args);
};

export default class extends TestEnvironment {
  async setup() {
    await super.setup();
    runInContext(BUILT_INS, this.getVmContext());
    this.global.loadOutside = loadOutside;
  }

  async teardown() {
    for (const storage of storages) storage.disable();
    storages.clear();
    await super.teardown();
  }
}
