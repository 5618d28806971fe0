import type {
  McpServer,
  RegisteredTool,
  ServerContext,
  StandardSchemaWithJSON,
} from "@modelcontextprotocol/server";
import { equalJson, type JsonSchema } from "../../json/json.js";
import { calledAs } from "../../call/call-options.js";
import { withPolicy } from "../../call/merge-policy.js";
import { thrownBy } from "../../call/failures.js";
import type { Policy, Progress } from "../../call/policy.js";
import type { ToolBox } from "../../toolbox/tool-box.js";
import { reportFault } from "../report-fault.js";
import { listTools, type ListedTool } from "./list-tools.js";
import { toCallResult } from "./to-call-result.js";

/** The tools of a toolbox, on one server. */
export interface RegisteredTools {
  /** The names that clients see. */
  names(): string[];
  /** Arguments to use in place of those that the SDK hands over, by the signal of their request. */
  readonly rawArguments: WeakMap<AbortSignal, unknown>;
  /** Brings the server up to date with the toolbox. It reports faults instead of throwing into the toolbox. */
  update(): void;
  remove(): void;
}

/** A schema for the SDK to publish and not enforce: its refusal would come before repair and our feedback. */
function unenforced(schema: JsonSchema): StandardSchemaWithJSON {
  const jsonSchema = { input: () => schema, output: () => schema };
  return { "~standard": { version: 1, vendor: "toolcrib", validate: (value) => ({ value }), jsonSchema } };
}

/** Passes progress on, if the client asked for it. MCP demands that each value is above the last. */
function progressSender({ mcpReq }: ServerContext): ((progress: Progress) => void) | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let last = -Infinity;
  return ({ progress, total, message }) => {
    if (!Number.isFinite(progress) || progress <= last) return;
    last = progress;
    const params = { progressToken, progress, total: Number.isFinite(total) ? total : undefined, message };
    // It fails only if the client has gone, and then the call is aborted.
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  };
}

/** Registers the tools of `box`, which must be dispatching. If the server refuses one, none is left on it. */
export function registerTools(
  server: McpServer,
  box: ToolBox,
  policy: Policy,
  dataOf: (context: ServerContext) => unknown,
): RegisteredTools {
  const registered = new Map<string, { tool: ListedTool; handle: RegisteredTool }>();
  const rawArguments = new WeakMap<AbortSignal, unknown>();

  function register(tool: ListedTool): void {
    const { name, wireName, inputSchema, outputSchema, ...about } = tool;
    const config = {
      ...about,
      inputSchema: unenforced(inputSchema),
      outputSchema: outputSchema && unenforced(outputSchema),
    };
    const handle = server.registerTool(wireName, config, async (parsed, context) => {
      const { id, signal } = context.mcpReq;
      const call = { signal, callId: String(id), data: dataOf(context), onProgress: progressSender(context) };
      const args = rawArguments.has(signal) ? rawArguments.get(signal) : parsed;
      try {
        const result = await box.call(name, args, calledAs(withPolicy(call, policy), wireName));
        return toCallResult(result, outputSchema, policy);
      } catch (cause) {
        // The SDK would show the client the message.
        const text = thrownBy(name, cause, policy).text;
        return { content: [{ type: "text", text }], isError: true };
      }
    });
    registered.set(wireName, { tool, handle });
  }

  function keepOnly(tools: readonly ListedTool[]): void {
    const wanted = new Map(tools.map((tool) => [tool.wireName, tool]));
    for (const [wireName, { tool, handle }] of registered) {
      if (equalJson(tool, wanted.get(wireName))) continue;
      registered.delete(wireName);
      handle.remove();
    }
  }

  function reporting(name: string, step: () => void): void {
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
    listTools(box, policy).forEach(register);
  } catch (error) {
    keepOnly([]);
    throw error;
  }
  return {
    names: () => [...registered.keys()],
    rawArguments,
    update: () =>
      reporting("tools/list", () => {
        const tools = listTools(box, policy);
        keepOnly(tools);
        for (const tool of tools)
          if (!registered.has(tool.wireName)) reporting(tool.name, () => register(tool));
      }),
    remove: () => keepOnly([]),
  };
}
