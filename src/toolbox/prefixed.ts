import { cached } from "../json/cached.js";
import { calledAs } from "../call/call-options.js";
import type { CallOptions, Middleware, ToolCall } from "../call/policy.js";
import { toToolBox, type ToolSource } from "./to-tool-box.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import type { ToolBox } from "./tool-box.js";
import { revised, type ToolResult } from "../call/tool-result.js";
import { View } from "./view.js";

/** Puts `prefix` before the name of each tool, as it stands: `prefixed(files, "fs_")` makes `read` into `fs_read`. */
export function prefixed(source: ToolSource, prefix: string): ToolBox {
  if (typeof prefix !== "string") throw new TypeError("prefixed(source, prefix): `prefix` must be a string.");
  const box = toToolBox(source);
  const copies = new WeakMap<ToolDefinition, ToolDefinition>();
  return new View(box, {
    isFixed: true,
    show: (definition) =>
      cached(copies, definition, () => ({ ...definition, name: prefix + definition.name })),
    innerName: (name) => (name.startsWith(prefix) ? name.slice(prefix.length) : undefined),
    call: async (shown, name, args, options) =>
      revised(await box.call(name, args, underName(shown, calledAs(options, shown.name))), {
        name: shown.name,
      }),
  });
}

/** Policy from outside knows the tool by its prefixed name; a rule about `fs_delete` must not miss `delete`. */
function underName(definition: ToolDefinition, options: CallOptions): CallOptions {
  const { name } = definition;
  const { middleware, approve, needsApproval, onError } = options;
  const outer = (call: ToolCall): ToolCall => ({ ...call, name, definition });
  const rename =
    (step: Middleware): Middleware =>
    (call, next) => {
      const seen = outer(call);
      return step(seen, async (changed = seen): Promise<ToolResult> =>
        revised(await next(changed), { name }),
      );
    };
  return {
    ...options,
    middleware: middleware?.map(rename),
    approve: approve && ((call) => approve(outer(call))),
    needsApproval: typeof needsApproval === "function" ? (call) => needsApproval(outer(call)) : needsApproval,
    onError: onError && ((cause, about) => onError(cause, { ...about, name })),
  };
}
