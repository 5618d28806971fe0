export { aiSdkModel, type AISDKModelSettings } from "../providers/ai-sdk/model.js";
export { fromAISDKTools } from "./ai-sdk/from-tools.js";
export { repairToolCall } from "./ai-sdk/input.js";
export type { AISDKToolOutput } from "./ai-sdk/output.js";
export { sharedContext } from "./ai-sdk/shared-context.js";
export { toAISDKTools, type AISDKOptions, type AISDKTools } from "./ai-sdk/to-tools.js";
export type { FrameworkOptions } from "./bridge.js";
