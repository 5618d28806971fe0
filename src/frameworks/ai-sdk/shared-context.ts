import type { Tool, ToolSet } from "ai";
import { mapValues } from "../../json/json.js";

/** What one context must hold to serve all of the tools. */
type ContextForAll<Tools> = {
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- matches a tool of any input and output
  [Name in keyof Tools]: Tools[Name] extends Tool<any, any, infer Context>
    ? (context: 0 extends 1 & Context ? unknown : NonNullable<Context>) => void
    : never;
}[keyof Tools] extends (context: infer All) => void
  ? All
  : unknown;

/**
 * Settings to spread into a call, an agent or what `prepareStep` returns. The SDK shows `runtimeContext` to no tool, so
 * these also make it each tool's context, which supplies its `Injected` values.
 */
export function sharedContext<Tools extends ToolSet, Context extends ContextForAll<Tools>>(
  tools: Tools,
  runtimeContext: Context,
): { runtimeContext: Context; toolsContext: Record<keyof Tools, Context> } {
  return {
    runtimeContext,
    toolsContext: mapValues(tools, () => runtimeContext) as Record<keyof Tools, Context>,
  };
}
