import { defineTool } from "toolcrib";

/** A tool that takes an optional number `n`. */
export function simple(name, execute: (args, context) => unknown = () => name, options = {}) {
  const parameters = { type: "object", properties: { n: { type: "number" } }, additionalProperties: false };
  return defineTool({ name, description: `The ${name} tool.`, parameters, execute, ...options });
}

export function names(box) {
  return box.definitions().map((definition) => definition.name);
}

/** A promise with its `resolve` and `reject`. */
export function deferred() {
  const parts = {};
  const promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return { promise, ...parts };
}

export function nextTurn() {
  return new Promise((resolve) => setImmediate(resolve));
}
