import { hasMark } from "../call/mark.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import type { JsonSchema } from "../json/json.js";

const BUILT_IN = /* @__PURE__ */ Symbol.for("toolcrib.builtIn");

/** Marks the schema of a tool of ours that only leads to other tools or their results. A renamed tool keeps its schema. */
export function builtIn(parameters: JsonSchema): JsonSchema {
  return Object.defineProperty(parameters, BUILT_IN, {});
}

/** Whether a tool is `search_tools`, `run_code` or `read_result`, under any name. */
export function isBuiltIn({ parameters }: ToolDefinition): boolean {
  return hasMark(parameters, BUILT_IN);
}
