/** The file name that stack traces show for the model's code. */
export const CODE_FILE = "code.ts";

/**
 * The script that runs inside QuickJS before the model's code. It makes `tools` and `console`, and gives the two
 * functions that the worker calls. `post` is its only way out, and takes only a string. The code
 * can tamper with all of this, so no limit or check that matters to the host is made here.
 */
export const GUEST_SOURCE = String.raw`(post, namesJson) => {
  const { parse, stringify } = JSON;
  // As JSON, because a plain string would end at its first NUL.
  const send = (type, text, detail = "") => post(stringify([type, text, detail]));
  const names = parse(namesJson);
  const waiting = new Map();
  let callCount = 0;

  function refusePromise(value) {
    if (value instanceof Promise) throw new TypeError("a promise is not a value; await it first");
  }

  // JSON.stringify would turn these into null or {}, and the tool would run on that.
  function asArgument(key, value) {
    const original = this[key];
    refusePromise(original);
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
    refusePromise(value);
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
    return new Promise((resolve, reject) => waiting.set(callCount++, { resolve, reject, error }));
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

  // QuickJS reports no unhandled rejections, and forEach discards the promises of an async callback.
  // A ToolError is left out, because the host reports every failed call.
  const logUncaught = (error) => error?.name === "ToolError" || log("Uncaught in forEach:", String(error), error?.stack?.match(/${CODE_FILE}:\d+/)?.[0].replace(/.*:/, "at line ") ?? "");
  for (const { prototype } of [Array, Map, Set]) {
    const { forEach } = prototype;
    prototype.forEach = function (callback, self) {
      forEach.call(this, (...values) => {
        const result = callback.apply(self, values);
        if (result instanceof Promise) result.catch(logUncaught);
      });
    };
  }

  return {
    async run(main) {
      try {
        send("return", stringify(await main(), asOutput) ?? "");
      } catch (error) {
        let text = "an exception that cannot be shown";
        try {
          text = error instanceof Error ? String(error) : (stringify(error, asOutput) ?? "undefined");
        } catch {}
        send("throw", text, typeof error?.stack === "string" ? error.stack : "");
      }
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
