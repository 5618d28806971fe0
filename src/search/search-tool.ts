import type { ToolDefinition } from "../call/tool-definition.js";
import { ToolResult } from "../call/tool-result.js";
import type { AddedTool, WrapperContext } from "../toolbox/added-tool.js";
import { builtIn } from "../toolbox/built-in.js";

const NAME = "search_tools";
const NO_HITS = "No tool matches. Try other words, or the language that the tools are described in.";

const parameters = builtIn({
  type: "object",
  properties: {
    query: { type: "string", description: "Keywords for one thing that you need to do, or a tool's name." },
  },
  required: ["query"],
  additionalProperties: false,
});

/** What differs between the `search_tools` of `searchable` and that of `codeMode`. */
export interface SearchToolSettings {
  readonly description: string;
  readonly search: (query: string, context: WrapperContext) => Promise<ToolDefinition[]>;
  /** The text of the hits. The default is their JSON. */
  readonly render?: (hits: readonly ToolDefinition[]) => string;
}

/** A definition without what is meant for clients or for the index. */
function forModel({ meta: _m, icons: _i, exampleRequests: _e, ...shown }: ToolDefinition): ToolDefinition {
  return shown;
}

/** The `search_tools` tool. */
export function searchTool({
  description,
  search,
  render,
}: SearchToolSettings): AddedTool<{ query: string }> {
  return {
    name: NAME,
    description,
    parameters,
    annotations: { readOnly: true },
    async execute({ query }, context) {
      const hits = (await search(query, context)).map(forModel);
      // With its own text, the result is safe from a `serialize` that was written for the services' values.
      const text = hits.length === 0 ? NO_HITS : (render?.(hits) ?? JSON.stringify(hits));
      return ToolResult.success(NAME, hits, { text });
    },
  };
}
