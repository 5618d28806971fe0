import { toToolBox, type ToolSource } from "./to-tool-box.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import type { ToolBox } from "./tool-box.js";
import { View } from "./view.js";

/** Shows and runs only the tools that `keep` accepts. It is asked on every listing and every call. */
export function filtered(source: ToolSource, keep: (tool: ToolDefinition) => boolean): ToolBox {
  if (typeof keep !== "function") throw new TypeError("filtered(source, keep): `keep` must be a function.");
  const box = toToolBox(source);
  return new View(box, {
    isFixed: false,
    show(definition) {
      const isKept: unknown = keep(definition);
      // Every promise is truthy, so an async predicate would hide nothing.
      if (typeof (isKept as PromiseLike<unknown> | undefined)?.then === "function") {
        throw new TypeError("filtered(source, keep): `keep` must return true or false, not a promise.");
      }
      return isKept ? definition : undefined;
    },
    innerName: (name) => name,
    call: (_, name, args, options) => box.call(name, args, options),
  });
}
