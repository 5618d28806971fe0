import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import { mapValues } from "../json/json.js";
import { CODE_FILE, GUEST_SOURCE } from "./guest-source.js";
import type { CodeLimits } from "./limits.js";
import { WORKER_SOURCE } from "./worker-source.js";

const VARIANT = "@jitl/quickjs-wasmfile-release-sync";
const PACKAGES = { core: "quickjs-emscripten-core", variant: VARIANT, sucrase: "sucrase", acorn: "acorn" };

/** What a worker needs for one run. */
export interface WorkerInput {
  readonly code: string;
  readonly names: readonly string[];
  readonly limits: CodeLimits;
}

/** Compiled code holds no state, so all runs share it. */
let wasmModule: WebAssembly.Module | undefined;

/** Starts a thread that runs the code. Rejects if the sandbox's packages cannot be found. */
export async function startWorker(input: WorkerInput): Promise<Worker> {
  const paths = mapValues(PACKAGES, pathOf);
  wasmModule ??= await WebAssembly.compile(await readFile(pathOf(`${VARIANT}/wasm`)));
  return new Worker(WORKER_SOURCE, {
    eval: true,
    workerData: { ...input, paths, wasmModule, codeFile: CODE_FILE, guestSource: GUEST_SOURCE },
    // Without the parent's flags and NODE_OPTIONS, the thread does not load its hooks and agents again.
    execArgv: [],
    env: {},
    resourceLimits: {
      // The native stack must outlast QuickJS's own, so that deep recursion is an ordinary exception.
      stackSizeMb: 32,
      // Room for sucrase, and for copies of the strings that pass through.
      maxOldGenerationSizeMb: 128 + 2 * Math.ceil(input.limits.maxMemoryBytes / 2 ** 20),
    },
  });
}

function pathOf(name: string): string {
  try {
    return createRequire(import.meta.url).resolve(name);
  } catch (cause) {
    const remedy = "If you bundle your server, mark toolcrib as external.";
    throw new Error(`codeMode cannot find ${name} in node_modules. ${remedy}`, { cause });
  }
}
