import { lazyParser } from "../arguments/lazy-parser.js";
import type { ExecutableTool } from "../call/call.js";
import type { ToolDefinition } from "../call/tool-definition.js";
import { ToolResult } from "../call/tool-result.js";
import type { ToolContext } from "../call/tool-settings.js";

const NAME = "search_tools";
const NO_HITS = "No tool matches. Try other words, or the language that the tools are described in.";

const parameters = {
  type: "object",
  properties: {
    query: { type: "string", description: "Keywords for one thing that you need to do, or a tool's name." },
  },
  required: ["query"],
  additionalProperties: false,
};
const parser = lazyParser({ parameters });

/** What differs between the `search_tools` of `searchable` and that of `codeMode`. */
export interface SearchToolSettings {
  readonly description: string;
  readonly search: (query: string, context: ToolContext) => Promise<ToolDefinition[]>;
  /** The text of the hits. The default is their JSON. */
  readonly render?: (hits: readonly ToolDefinition[]) => string;
}

/** The `search_tools` tool. */
export function searchTool({ description, search, render }: SearchToolSettings): ExecutableTool {
  return {
    definition: { name: NAME, description, parameters, annotations: { readOnly: true } },
    parser,
    options: {},
    bind: (value, context) => [value, context],
    async invoke(params) {
      const [{ query }, context] = params as [{ query: string }, ToolContext];
      const hits = await search(query, context);
      // With its own text, the result is safe from a `serialize` that was written for the services' values.
      const text = hits.length === 0 ? NO_HITS : (render?.(hits) ?? JSON.stringify(hits));
      return ToolResult.success(NAME, hits, { text });
    },
  };
}
