import { REWRITE_SOURCE } from "./rewrite-source.js";

/**
 * The worker thread's script. It is text, so that it needs no file of its own in any build of the package. It strips
 * the code's types, starts one QuickJS instance, and passes messages between that and the host. Nothing is disposed
 * of at the end, because the host ends the thread.
 */
export const WORKER_SOURCE = String.raw`
const { parentPort, workerData } = require("node:worker_threads");
const { paths, wasmModule, code, codeFile, guestSource, names, limits } = workerData;
const post = (type, text = "", detail = "") => parentPort.postMessage({ type, text, detail });
const stop = (...message) => (post(...message), process.exit());

async function main() {
  const { newQuickJSWASMModuleFromVariant, newVariant } = require(paths.core);
  const { transform } = require(paths.sucrase);
  const { parse } = require(paths.acorn);

  // QuickJS's own memory limit misses strings and buffers, so the instance gets a memory that cannot grow.
  // The system provides its pages only as they are used.
  const pages = Math.floor(limits.maxMemoryBytes / 65536);
  const wasmMemory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  wasmMemory.grow = () => stop("limit", "maxMemoryBytes");
  const variant = newVariant(require(paths.variant).default, { wasmModule, wasmMemory });
  const quickJs = await newQuickJSWASMModuleFromVariant(variant);
  const runtime = quickJs.newRuntime({ maxStackSizeBytes: 512 * 1024 });
  const vm = runtime.newContext();

  // What leaves is counted here, since messages would pile up in the host faster than it could end the thread.
  const left = { log: limits.maxOutputChars, call: limits.maxMemoryBytes, calls: limits.maxCalls };
  // Calls wait for the end of the turn, so that none starts if the same turn ends in a slip.
  const newCalls = [];
  const send = vm.newFunction("send", (message) => {
    const [type, text, detail] = JSON.parse(vm.getString(message)).map(String);
    if (type === "log") {
      if (left.log > 0) post(type, text.length > left.log ? text.slice(0, left.log) : text);
      if (left.log >= 0 && (left.log -= text.length + 1) < 0) post(type, "[Further logs were dropped.]");
    } else if (type === "call") {
      if (--left.calls < 0) stop("limit", "maxCalls");
      if ((left.call -= text.length + detail.length) < 0) stop("limit", "maxMemoryBytes");
      newCalls.push([type, text, detail]);
    } else if (type === "return") {
      if (text.length > limits.maxOutputChars) stop("limit", "maxOutputChars");
      post(type, text);
    } else stop("throw", text.slice(0, 10000), detail.slice(0, 10000));
  });
  const collate = vm.newFunction("collate", (a, b) => vm.newNumber(vm.getString(a).localeCompare(vm.getString(b), "en")));

  const unwrap = (result) => {
    if (!result.error) return result.value;
    const { name, message, stack } = Object(vm.dump(result.error));
    stop("throw", name + ": " + message, String(stack));
  };
  const start = unwrap(vm.evalCode(guestSource, "sandbox.js"));
  const guest = unwrap(vm.callFunction(start, vm.undefined, send, collate, vm.newString(JSON.stringify(names))));
  const [run, settle, checkRejections] = ["run", "settle", "checkRejections"].map((name) => vm.getProp(guest, name));
  const turn = (entry, argument) => {
    unwrap(vm.callFunction(entry, vm.undefined, argument)).dispose();
    argument.dispose();
    unwrap(runtime.executePendingJobs());
    unwrap(vm.callFunction(checkRejections, vm.undefined, newCalls.length > 0 ? vm.true : vm.false));
    for (const call of newCalls.splice(0)) post(...call);
    post("idle");
  };
  parentPort.on("message", (answer) => turn(settle, vm.newString(answer)));
  post("ready");
  turn(run, unwrap(vm.evalCode(compile(transform, parse), codeFile, { type: "global" })));
}

function compile(transform, parse) {
  try {
    // The code starts on the first line, and sucrase keeps lines where they are.
    const options = { transforms: ["typescript"], disableESTransforms: true, keepUnusedImports: true };
    const source = transform("(async function () {'use strict'; " + code + "\n})", options).code;
    return withChecks(source, parse(source, { ecmaVersion: "latest", preserveParens: true }));
  } catch (error) {
    stop("throw", "SyntaxError: " + error.message.replace(/ \(\d+:\d+\)$/, ""), codeFile + ":" + error.loc?.line);
  }
}
${REWRITE_SOURCE}
main();
`;
