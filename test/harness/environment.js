// Jest's own environment, with less to pay for each test file.
import { TestEnvironment } from "jest-environment-node";
import { AsyncLocalStorage } from "node:async_hooks";
import vm from "node:vm";
import { compileOnce, loadOutside } from "./compile-once.js";

vm.compileFunction = compileOnce;

// Jest makes one of these for each test file. Until it is disabled, every promise of every later file pays for it.
const storages = new Set();
const { run } = AsyncLocalStorage.prototype;
AsyncLocalStorage.prototype.run = function (...args) {
  storages.add(this);
  return run.apply(this, args);
};

export default class extends TestEnvironment {
  constructor(...args) {
    // In the sandbox that jest would make, each read of a global calls into C++.
    const { createContext } = vm;
    vm.createContext = () => createContext(vm.constants.DONT_CONTEXTIFY);
    super(...args);
    vm.createContext = createContext;
    this.global.loadOutside = loadOutside;
    // Jest asks for 100 frames, and each `expect` and each refused argument records them.
    this.global.Error.stackTraceLimit = 15;
  }

  async teardown() {
    for (const storage of storages) storage.disable();
    storages.clear();
    await super.teardown();
  }
}
