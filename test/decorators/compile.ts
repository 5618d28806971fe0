import * as toolcrib from "toolcrib";
import { ts } from "ts-json-schema-generator";

/** Schemas as the generator writes them, for methods given as `"transfer(payee, amount)"` or `"name = method()"`. */
export function schemasFor(...signatures) {
  const tools = signatures.map((signature) => {
    const [, name, method, list] = /^(?:(\w+) = )?(\w+)\((.*)\)$/.exec(signature);
    const names = list.split(", ").filter(Boolean);
    const properties = Object.fromEntries(names.map((key) => [key, {}]));
    return {
      method,
      name: name ?? method,
      description: `About ${method}.`,
      parameters: { type: "object", properties, additionalProperties: false },
      bindings: names.map((key) => ({ from: "property", name: key })),
    };
  });
  return { format: 1, tools };
}

/** Compiles a module with tsc in one of the decorator dialects, runs it, and gives its exports. */
export function load(dialect, source, scope = {}) {
  const compilerOptions = {
    target: "es2022",
    module: "commonjs",
    experimentalDecorators: dialect === "experimental",
  };
  const { outputText } = ts.transpileModule(source, { compilerOptions });
  const given = { exports: {}, ...toolcrib, schemasFor, wrap, ...scope };
  new Function(...Object.keys(given), outputText)(...Object.values(given));
  return given.exports;
}

/** Somebody else's decorator, for both dialects: it replaces the method. */
function wrap(first, _context, descriptor) {
  const inner = descriptor?.value ?? first;
  const wrapper = function (...args) {
    return `[${inner.apply(this, args)}]`;
  };
  return descriptor ? { ...descriptor, value: wrapper } : wrapper;
}
