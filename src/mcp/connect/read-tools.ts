import type * as Sdk from "@modelcontextprotocol/client";
import { isObject } from "../../json/json.js";
import type { Policy } from "../../call/policy.js";
import type { ToolDefinition } from "../../call/tool-definition.js";
import { fromMcpAnnotations } from "../annotations.js";
import { schemaFault } from "../output-schema.js";
import { reportFault } from "../report-fault.js";

/** The fields of a listed tool that we use, without optional ones that the SDK would refuse. Nothing if it is unusable. */
function repairTool(sdk: typeof Sdk, entry: unknown, legacy: boolean): Sdk.Tool | undefined {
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

/** False for a tool that runs only as a task, or that only the UI of an MCP app may call. */
function isForModel(entry: unknown): boolean {
  if (!isObject(entry)) return true;
  const { execution, _meta: meta } = entry;
  if (isObject(execution) && execution.taskSupport === "required") return false;
  const visibility = isObject(meta) && isObject(meta.ui) ? meta.ui.visibility : undefined;
  return !Array.isArray(visibility) || visibility.includes("model");
}

/**
 * The SDK refuses a whole list for one malformed tool, so this repairs or drops such tools first, and drops those
 * that a model cannot call. The SDK calls a transport's existing `onmessage` before it reads the same message object.
 */
export function repairToolLists(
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
    result.tools = message.result.tools.filter(isForModel).flatMap((entry: unknown) => {
      const tool = repairTool(sdk, entry, client.getProtocolEra() !== "modern");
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

/** Converts a server's tool to a definition. An invalid output schema is left out, since the tool works without it. */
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
