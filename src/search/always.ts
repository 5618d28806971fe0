import { factsOf } from "../toolbox/own-box.js";
import { toOwnBox, type ToolSource } from "../toolbox/to-tool-box.js";

const ADDED_NAMES = ["search_tools", "call_tool", "run_code"];

/** Throws if the `always` option of `owner` cannot be used with this source. */
export function checkAlways(owner: string, source: ToolSource, always: readonly string[]): void {
  if (!Array.isArray(always) || !always.every((name) => typeof name === "string"))
    throw new TypeError(`${owner}: \`always\` must be an array of tool names.`);
  const box = toOwnBox(source);
  for (const name of always) {
    if (ADDED_NAMES.includes(name))
      throw new TypeError(`${owner}: \`always\` cannot hold "${name}". Rename that tool with prefixed().`);
    if (factsOf(box).isFixed && !box.resolveTool(name))
      throw new TypeError(`${owner}: \`always\` names "${name}", but the source has no such tool.`);
  }
}
