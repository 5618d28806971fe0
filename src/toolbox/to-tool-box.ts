import { ToolBoxSet } from "./tool-box-set.js";
import { boxOf, type ToolSource } from "./tool-source.js";
import type { ToolBox } from "./tool-box.js";

export { isToolSource, type ToolSource } from "./tool-source.js";

/** A box for any source. Every call to it goes through the dispatcher. Throws if schemas are missing or stale. */
export function toToolBox(source: ToolSource): ToolBox {
  return Array.isArray(source) ? new ToolBoxSet(source) : boxOf(source);
}
