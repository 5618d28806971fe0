import * as ai from "ai";
import type { FlexibleSchema, InferToolInput, InferToolOutput, Tool as AITool, ToolSet } from "ai";
import type { StandardSchema } from "../../arguments/validate/standard-schema.js";
import { messageOf, ToolError } from "../../call/tool-error.js";
import type { ToolContext } from "../../call/tool-settings.js";
import { isObject, type JsonSchema } from "../../json/json.js";
import { checkPeer } from "../../peers/check-peer.js";
import type { JsonOf } from "../../tool-types/defined-tools.js";
import type { ToolType } from "../../tool-types/tool-types.js";
import { toToolBox } from "../../toolbox/to-tool-box.js";
import type { ToolBox } from "../../toolbox/tool-box.js";
import type { Tool } from "../../toolbox/tool.js";
import { resultOfModelOutput } from "./from-output.js";

/** What `fromAISDKTools` gives. */
interface ImportedTools<Tools extends ToolSet> extends ToolBox {
  /** Never set: it carries the types of the tools to the compiler. */
  readonly "~tools"?: {
    readonly tools: {
      [Name in keyof Tools]: ToolType<
        JsonOf<InferToolInput<Tools[Name]>>,
        JsonOf<InferToolOutput<Tools[Name]>>,
        InferToolOutput<Tools[Name]>
      >;
    };
  };
}

/** Tools that were written for the AI SDK, as a source. Their schemas, `needsApproval` and `toModelOutput` hold. */
export function fromAISDKTools<Tools extends ToolSet>(tools: Tools): ImportedTools<Tools> {
  checkPeer("fromAISDKTools", "ai");
  if (!isObject(tools as unknown) || "inputSchema" in tools)
    throw new TypeError("fromAISDKTools takes tools by name, as in fromAISDKTools({ weather }).");
  const box: ToolBox = toToolBox(
    Object.entries(tools).map(([name, tool]) => toOwnTool(name, tool as AITool)),
  );
  return box;
}

function toOwnTool(name: string, tool: AITool): Tool<unknown> {
  const refuse = (problem: string): never => {
    throw new ToolError("invalid-definition", `fromAISDKTools: tool \`${name}\` ${problem}.`);
  };
  const { description = "", title, needsApproval, execute, toModelOutput } = Object(tool) as AITool;
  if (!execute || tool.type === "provider")
    return refuse("is run or defined by the provider or the page, and not by `execute`. Leave it out");
  if (typeof description !== "string") return refuse("computes its description. Give it a string");
  const { jsonSchema } = ai.asSchema(tool.inputSchema);
  if ("then" in jsonSchema && typeof jsonSchema.then === "function")
    return refuse("loads its schema late. Await that first");

  const aboutCall = async ({
    callId = "",
    signal,
    data,
  }: ToolContext): Promise<ai.ToolExecutionOptions<unknown>> => ({
    toolCallId: callId,
    messages: [],
    abortSignal: signal,
    context: tool.contextSchema ? await validContext(tool.contextSchema, data) : data,
  });
  return {
    name,
    description,
    parameters: parametersOf(tool.inputSchema, jsonSchema as JsonSchema),
    ...(title && { annotations: { title } }),
    needsApproval:
      typeof needsApproval === "function"
        ? async (input, context) => needsApproval.call(tool, input, await aboutCall(context))
        : needsApproval,
    async execute(input, context) {
      const about = await aboutCall(context);
      const output = await lastOutput(execute.call(tool, input, about), context);
      if (!toModelOutput) return output;
      return resultOfModelOutput(name, await toModelOutput.call(tool, { ...about, input, output }));
    },
  };
}

/** The JSON Schema that the SDK would send, and then the tool's own validation, with its defaults and transforms. */
function parametersOf(inputSchema: FlexibleSchema, jsonSchema: JsonSchema): JsonSchema | StandardSchema {
  const { validate } = ai.asSchema(inputSchema);
  if (!validate) return jsonSchema;
  const check = async (given: unknown): Promise<{ value: unknown } | { issues: { message: string }[] }> => {
    const result = await validate(given);
    return result.success ? { value: result.value } : { issues: [{ message: messageOf(result.error) }] };
  };
  const own = (inputSchema as Partial<StandardSchema>)["~standard"];
  const standard = {
    version: 1,
    vendor: own?.vendor ?? "ai",
    validate: own?.validate.bind(own) ?? check,
  } as const;
  // Written anew each time, or a computed default would look like a constant.
  const input = (): JsonSchema => ai.asSchema(inputSchema).jsonSchema as JsonSchema;
  return { "~standard": { ...standard, jsonSchema: { input } } };
}

async function validContext(schema: FlexibleSchema, data: unknown): Promise<unknown> {
  const result = (await ai.asSchema(schema).validate?.(data)) ?? { success: true, value: data };
  if (result.success) return result.value;
  throw new TypeError("The call's `data` does not fit the tool's `contextSchema`.", { cause: result.error });
}

/** In the SDK, a generator's last value is the result, and those before it are progress. */
async function lastOutput(returned: unknown, { progress, signal }: ToolContext): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(returned))) return returned;
  let last: unknown;
  let count = 0;
  for await (last of returned as AsyncIterable<unknown>) {
    signal.throwIfAborted();
    progress(++count);
  }
  return last;
}
