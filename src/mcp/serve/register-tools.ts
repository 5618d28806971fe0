import type {
  CallToolResult,
  Icon,
  InputRequiredResult,
  McpServer,
  RegisteredTool,
  ServerContext,
  StandardSchemaWithJSON,
} from "@modelcontextprotocol/server";
import { failureFromError } from "../../call/failures.js";
import type { Policy } from "../../call/policy.js";
import { equalJson, type JsonSchema } from "../../json/json.js";
import { toMcpAnnotations } from "../annotations.js";
import { reportFault } from "../report-fault.js";
import type { ListedTool } from "./list-tools.js";

/** The tools to register, by wire name, and the way to call one. */
export interface ToolProvider {
  list(): ReadonlyMap<string, ListedTool>;
  call(
    tool: ListedTool,
    args: unknown,
    context: ServerContext,
  ): Promise<CallToolResult | InputRequiredResult>;
}

/** The tools that were registered on one server. */
export interface RegisteredTools {
  has(wireName: string): boolean;
  /** Brings the server up to date with the list. It reports errors instead of throwing. */
  update(): void;
  remove(): void;
}

/** A schema that the SDK lists but does not enforce, because it would refuse arguments before we can repair them. */
function unenforced(schema: JsonSchema): StandardSchemaWithJSON {
  const jsonSchema = { input: () => schema, output: () => schema };
  return { "~standard": { version: 1, vendor: "toolcrib", validate: (value) => ({ value }), jsonSchema } };
}

/** Registers tools on a server. If the server refuses one, all of them are removed again. */
export function registerTools(server: McpServer, policy: Policy, provider: ToolProvider): RegisteredTools {
  const registered = new Map<string, { tool: ListedTool; handle: RegisteredTool }>();

  function register(tool: ListedTool): void {
    const { name, description, annotations, icons, meta } = tool.definition;
    const config = {
      title: annotations?.title,
      description,
      annotations: annotations && toMcpAnnotations(annotations),
      icons: icons as Icon[] | undefined,
      _meta: meta,
      inputSchema: unenforced(tool.inputSchema),
      outputSchema: tool.output && unenforced(tool.output.listed),
    };
    const handle = server.registerTool(tool.wireName, config, (args, context) =>
      // The SDK would show the client the message of an error.
      provider.call(tool, args, context).catch((cause: unknown) => ({
        content: [{ type: "text" as const, text: failureFromError(name, cause, policy).text }],
        isError: true,
      })),
    );
    registered.set(tool.wireName, { tool, handle });
  }

  function keepOnly(wanted: ReadonlyMap<string, ListedTool>): void {
    for (const [wireName, { tool, handle }] of registered) {
      if (equalJson(tool.definition, wanted.get(wireName)?.definition)) continue;
      registered.delete(wireName);
      handle.remove();
    }
  }

  function reportingErrors(name: string, step: () => void): void {
    try {
      step();
    } catch (cause) {
      reportFault(
        policy,
        name,
        "invalid-definition",
        "The MCP server's list of tools was not updated",
        cause,
      );
    }
  }

  try {
    provider.list().forEach(register);
  } catch (error) {
    keepOnly(new Map());
    throw error;
  }
  return {
    has: (wireName) => registered.has(wireName),
    update: () =>
      reportingErrors("tools/list", () => {
        const tools = provider.list();
        keepOnly(tools);
        for (const [wireName, tool] of tools)
          if (!registered.has(wireName)) reportingErrors(tool.definition.name, () => register(tool));
      }),
    remove: () => keepOnly(new Map()),
  };
}
