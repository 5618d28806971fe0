import type { OwnBox } from "./own-box.js";
import { ToolBoxSet } from "./tool-box-set.js";
import type { ToolBox, ToolBoxOf } from "./tool-box.js";
import { ownBoxOf, type ToolSource } from "./tool-source.js";

export { isToolSource, type ToolSource } from "./tool-source.js";

/**
 * A box for any source. Every call to it goes through the dispatcher. Throws if schemas are missing or stale.
 *
 * @example
 * const result = await toToolBox(new Weather()).call("forecast", '{"city": "Oslo"}');
 */
export function toToolBox<const Source extends ToolSource>(source: Source): ToolBoxOf<Source> {
  const box: ToolBox = toOwnBox(source);
  return box;
}

/** Like `toToolBox`, for code that resolves names in the box. */
export function toOwnBox(source: ToolSource): OwnBox {
  return Array.isArray(source) ? new ToolBoxSet(source) : ownBoxOf(source);
}
