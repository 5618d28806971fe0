import type { ToolDefinition } from "../call/tool-definition.js";
import type { ToolSource } from "./to-tool-box.js";
import type { ToolBoxOf } from "./tool-box.js";
import { wrapped } from "./wrapped.js";

/**
 * Shows and runs only the tools that `keep` accepts. It is asked on every listing and every call.
 *
 * @example
 * const readOnly = filtered(files, (tool) => tool.annotations?.readOnly === true);
 */
export function filtered<const Source extends ToolSource>(
  source: Source,
  keep: (tool: ToolDefinition) => boolean,
): ToolBoxOf<Source> {
  if (typeof keep !== "function") throw new TypeError("filtered(source, keep): `keep` must be a function.");
  return wrapped(source, {
    mapTool(tool) {
      const isKept: unknown = keep(tool);
      // Every promise is truthy, so an async predicate would hide nothing.
      if (typeof (isKept as PromiseLike<unknown> | undefined)?.then === "function") {
        throw new TypeError("filtered(source, keep): `keep` must return true or false, not a promise.");
      }
      return isKept ? tool : undefined;
    },
  });
}
