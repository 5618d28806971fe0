// Stands for ts-json-schema-generator, and so for the compiler. See environment.js.
module.exports = globalThis.loadCompiler();
