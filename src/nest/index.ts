export { NestTools } from "./nest-tools.js";
export type { NestMcpOptions, ToolcribOptions } from "./options.js";
export { ToolcribModule, type ToolcribAsyncOptions } from "./toolcrib-module.js";
