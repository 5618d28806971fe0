// A transformer that replaces a module with the worker's own copy of it. See compile-once.js.
exports.process = () => ({ code: "module.exports = globalThis.loadOutside(__filename);" });
