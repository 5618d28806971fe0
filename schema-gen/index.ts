export type { Diagnostic } from "./diagnostic.js";
export { GenerateError } from "./generate-error.js";
export { generate, type GenerateOptions, type GenerateResult } from "./generate.js";
