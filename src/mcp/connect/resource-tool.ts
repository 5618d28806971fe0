import type { ContentBlock } from "@modelcontextprotocol/client";
import { failureFromError } from "../../call/failures.js";
import type { CallOptions } from "../../call/policy.js";
import type { ToolDefinition } from "../../call/tool-definition.js";
import { ToolResult } from "../../call/tool-result.js";
import { fromCallResult } from "./from-call-result.js";
import type { McpContent } from "./content-types.js";

/** The tool that offers a server's resources to a model, under a name that none of the server's `tools` has. */
export function resourceTool(tools: readonly ToolDefinition[]): ToolDefinition {
  let name = "read_resource";
  while (tools.some((tool) => tool.name === name)) name += "_";
  const uri = { type: "string", description: "A listed URI, with any {variables} filled in." };
  return {
    name,
    description: "Read one of this server's resources, such as a file or a record. Without `uri`, list them.",
    parameters: { type: "object", properties: { uri }, additionalProperties: false },
    annotations: { readOnly: true },
  };
}

/** Runs that tool, on arguments that have passed the dispatcher. */
export async function callResourceTool(
  content: McpContent,
  name: string,
  { uri }: { uri?: string },
  options: CallOptions,
): Promise<ToolResult> {
  try {
    if (!uri) {
      const listed = await content.listResources(options);
      return ToolResult.success(
        name,
        listed.map(({ uri, name, description, mimeType }) => ({ uri, name, description, mimeType })),
      );
    }
    const parts = await content.readResource(uri, options);
    const blocks = parts.map((resource) => ({ type: "resource", resource }) as ContentBlock);
    return fromCallResult(name, { content: blocks }, String);
  } catch (error) {
    return failureFromError(name, error, options);
  }
}
