import { SLIP_CHECKS_SOURCE } from "./slip-checks-source.js";

/** The file name that stack traces show for the model's code. */
export const CODE_FILE = "code.ts";

/**
 * The script that runs inside QuickJS before the model's code. It makes `tools` and `console`, and gives the
 * functions that the worker calls. `post` and `collate` are its only ways out, and take only strings. The code
 * can tamper with all of this, so no limit or check that matters to the host is made here.
 */
export const GUEST_SOURCE = String.raw`(post, collate, namesJson) => {
  const { parse, stringify } = JSON;
  // As JSON, because a plain string would end at its first NUL.
  const send = (type, text, detail = "") => post(stringify([type, text, detail]));
  const names = parse(namesJson);
  const waiting = new Map();
  let callCount = 0;
  const { track, unhandled } = (${SLIP_CHECKS_SOURCE})((message, stack) => send("throw", message, stack), collate);

  // JSON.stringify would turn these into null or {}, and the tool would run on that.
  function asArgument(key, value) {
    const original = this[key];
    const kind = typeof value === "object" && value ? Object.prototype.toString.call(value).slice(8, -1) : typeof value;
    const lost =
      kind === "number" ? !Number.isFinite(value) && String(value)
      : kind === "undefined" ? Array.isArray(this) && "undefined"
      : value === null ? original instanceof Date && "an invalid Date"
      : !["string", "boolean", "Object", "Array"].includes(kind) && "a " + kind;
    if (lost) throw new TypeError("arguments must be JSON, but " + (key ? stringify(key) : "the argument") + " is " + lost);
    return value;
  }

  function asOutput(key, value) {
    if (typeof value === "function") return "[a function that was not called]";
    if (typeof value === "bigint" || value instanceof Error || value instanceof RegExp) return String(value);
    return value instanceof Map || value instanceof Set ? [...value] : value;
  }

  function call(name, args) {
    if (args.length > 1) throw new TypeError(name + " takes one object of named arguments");
    const text = stringify(args[0] ?? {}, asArgument);
    // Made now, so that its stack has the line of the call.
    const error = new Error();
    send("call", text, name);
    return track(new Promise((resolve, reject) => waiting.set(callCount++, { resolve, reject, error })));
  }

  function log(...values) {
    const show = (value) => {
      try {
        return typeof value === "object" ? stringify(value, asOutput) : String(value);
      } catch {
        return String(value);
      }
    };
    send("log", values.map(show).join(" "));
  }

  const method = (name) => (...args) => call(name, args);
  // An unknown name goes to the host too, which answers with the nearest names.
  globalThis.tools = new Proxy(Object.setPrototypeOf(Object.fromEntries(names.map((name) => [name, method(name)])), null), {
    get: (known, name) => known[name] ?? (typeof name !== "string" || name === "then" || name === "toJSON" ? undefined : method(name)),
  });
  globalThis.console = { log, info: log, warn: log, error: log, debug: log, dir: log, table: log };

  function fail(error, remedy = "") {
    let text = "an exception that cannot be shown";
    try {
      text = error instanceof Error ? String(error) : (stringify(error, asOutput) ?? "undefined");
    } catch {}
    send("throw", text + remedy, typeof error?.stack === "string" ? error.stack : "");
  }

  return {
    async run(main) {
      try {
        send("return", stringify(await main(), asOutput) ?? "");
      } catch (error) {
        fail(error);
      }
    },
    // A rejection may still find its handler while the code only waits, but not once it acts again or has ended.
    checkRejections(hasNewCalls) {
      if (!hasNewCalls && waiting.size > 0) return;
      for (const error of unhandled.values())
        fail(error, "\nNothing awaited the promise that failed. Await every call and async function, as in 'await Promise.all(list.map(async ...))'.");
    },
    settle(answerJson) {
      const { id, value, failure } = parse(answerJson);
      const { resolve, reject, error } = waiting.get(id);
      waiting.delete(id);
      if (failure) reject(Object.assign(error, { name: "ToolError" }, failure));
      else resolve(value);
    },
  };
}`;
