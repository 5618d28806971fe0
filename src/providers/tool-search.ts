import { isObject } from "../json/json.js";
import type { ToolPlan } from "../dialects/plan-tools.js";

/** Whether to use the provider's own tool search. */
export interface ToolSearchOption {
  /**
   * Sends the tools with `defer_loading`, so that the model sees a tool only after the provider's search has found
   * it. The tools named in `always` are loaded from the start.
   */
  readonly toolSearch?: boolean | { readonly always?: readonly string[] | undefined } | undefined;
}

/** Marks `tools` as deferred, and adds the provider's `search` tool. A tool that `choice` forces stays loaded. */
export function deferTools<Tool extends { readonly name: string }, Search>(
  tools: readonly Tool[],
  {
    toolSearch,
    plan,
    choice,
    search,
  }: ToolSearchOption & { plan: ToolPlan; choice: unknown; search: Search[] },
): (Tool | Search)[] {
  if (!toolSearch) return [...tools];
  const always = toolSearch === true ? [] : (toolSearch.always ?? []);
  const loaded = new Set([...always.map(plan.names.toWire), isObject(choice) && choice.name]);
  if (tools.every(({ name }) => loaded.has(name))) return [...tools];
  return [
    ...tools.map((tool) => (loaded.has(tool.name) ? tool : { ...tool, defer_loading: true })),
    ...search,
  ];
}
