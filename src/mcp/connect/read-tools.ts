import type * as Sdk from "@modelcontextprotocol/client";
import { isObject } from "../../json/json.js";
import type { Policy } from "../../call/policy.js";
import type { ToolDefinition } from "../../call/tool-definition.js";
import { fromMcpAnnotations } from "../annotations.js";
import { schemaFault } from "../output-schema.js";
import { reportFault } from "../report-fault.js";

/** A tool with what we use of it, and without the parts that the SDK would refuse, if it can do without them. */
function mend(sdk: typeof Sdk, entry: unknown, legacy: boolean): Sdk.Tool | undefined {
  if (!isObject(entry)) return undefined;
  const given = entry.inputSchema ?? {};
  // Many servers leave the type out, though arguments can only be an object.
  let tool: unknown = {
    name: entry.name,
    inputSchema: isObject(given) ? { type: "object", ...given } : given,
  };
  for (const key of ["title", "description", "annotations", "outputSchema"]) {
    const value = entry[key];
    // Before 2026-07-28, an output schema was under the same rules as an input schema.
    if (key === "outputSchema" && legacy && !sdk.isSpecType.Tool({ name: "", inputSchema: value })) continue;
    const fuller = { ...(tool as object), [key]: value };
    if (value !== undefined && sdk.isSpecType.Tool(fuller)) tool = fuller;
  }
  return sdk.isSpecType.Tool(tool) ? (tool as Sdk.Tool) : undefined;
}

/**
 * The SDK refuses a whole list for one malformed tool. This mends or drops such a tool first: a client calls the
 * `onmessage` that it finds on a transport, with the very message that it goes on to read.
 */
export function mendToolLists(
  sdk: typeof Sdk,
  client: Sdk.Client,
  transport: Sdk.Transport,
  policy: Policy,
): void {
  const onmessage = transport.onmessage;
  transport.onmessage = (message, extra) => {
    onmessage?.(message, extra);
    if (!("result" in message) || !Array.isArray(message.result.tools)) return;
    const { result } = message;
    if (result.nextCursor === null) delete result.nextCursor;
    result.tools = message.result.tools.flatMap((entry: unknown) => {
      const tool = mend(sdk, entry, client.getProtocolEra() !== "modern");
      if (tool) return [tool];
      const name = isObject(entry) && typeof entry.name === "string" ? entry.name : "tools/list";
      const cause = new Error(
        "The MCP server lists a tool without a name, or whose input schema is malformed.",
      );
      reportFault(policy, name, "invalid-definition", "A tool of the MCP server was left out", cause);
      return [];
    });
  };
}

/** A server's tool as one of ours. An output schema that is broken is left out, since the tool works without it. */
export function toDefinition(tool: Sdk.Tool): ToolDefinition {
  const { name, title = tool.annotations?.title, description = "", inputSchema, outputSchema } = tool;
  const annotations = fromMcpAnnotations({ ...tool.annotations, title });
  return {
    name,
    description,
    parameters: inputSchema,
    ...(outputSchema && schemaFault(outputSchema) === undefined && { output: outputSchema }),
    ...(Object.keys(annotations).length > 0 && { annotations }),
  };
}
