import { sameItems, type OwnBox } from "../../toolbox/own-box.js";
import type { ToolBox } from "../../toolbox/tool-box.js";

/** The lists that MCP announces changes to. */
export type ListName = "tools" | "resources" | "prompts";

/** Calls `listener` with each list that has changed. Returns the function that stops it. */
export function watchLists(box: OwnBox & ToolBox, listener: (list: ListName) => void): () => void {
  const read = () => ({
    resources: box.sideBox("resource")?.definitions() ?? [],
    prompts: box.sideBox("prompt")?.definitions() ?? [],
  });
  let known = read();
  const stop = box.onChange?.(() => {
    listener("tools");
    const before = known;
    known = read();
    for (const list of ["resources", "prompts"] as const)
      if (!sameItems(before[list], known[list])) listener(list);
  });
  return () => stop?.();
}
