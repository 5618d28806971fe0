import type { ToolSource } from "./to-tool-box.js";
import type { ToolBoxOf } from "./tool-box.js";
import { wrapped } from "./wrapped.js";

/**
 * Puts `prefix` before the name of each tool: `prefixed(files, "fs_")` makes `read` into `fs_read`.
 *
 * @example
 * const tools = [prefixed(files, "fs_"), prefixed(mail, "mail_")];
 */
export function prefixed<const Source extends ToolSource, Prefix extends string>(
  source: Source,
  prefix: Prefix,
): ToolBoxOf<Source, Prefix> {
  if (typeof prefix !== "string") throw new TypeError("prefixed(source, prefix): `prefix` must be a string.");
  return wrapped(source, {
    mapTool: (tool) => ({ ...tool, name: prefix + tool.name }),
    sourceName: (name) => (name.startsWith(prefix) ? name.slice(prefix.length) : undefined),
    isPure: true,
  });
}
