export type { Diagnostic } from "./diagnostic.js";
export { GenerateError } from "./generate-error.js";
export type { GenerateOptions, GenerateResult } from "./generate-options.js";
export { generate } from "./generate.js";
