import * as ai from "ai";
import type { Tool, ToolExecutionOptions } from "ai";
import { callerKeyOf } from "../../call/caller-key.js";
import type { Claim } from "../../call/claim.js";
import { failureFromError } from "../../call/failures.js";
import type { Progress } from "../../call/policy.js";
import { ToolError } from "../../call/tool-error.js";
import { ToolResult } from "../../call/tool-result.js";
import { checkPeer } from "../../peers/check-peer.js";
import type { ToolTypes } from "../../tool-types/tool-types.js";
import type { ToolSource } from "../../toolbox/to-tool-box.js";
import { ApprovalCheck } from "../approval-check.js";
import { bridge, markBridged, type BridgedTool, type FrameworkOptions } from "../bridge.js";
import { dataOf } from "../run-data.js";
import { approvedRequestIn, closeCall, openCall, useApproval } from "./approvals.js";
import { ToolInputs } from "./input.js";
import { liveOutput } from "./live-output.js";
import { toModelOutput, toOutput, type AISDKToolOutput } from "./output.js";

/** The settings of `toAISDKTools`. */
export interface AISDKOptions extends FrameworkOptions {
  /**
   * Records a used approval in a store that all instances of the server share. With it, set the SDK's
   * `experimental_toolApprovalSecret` too. By default an approval holds only in the process that asked for it.
   */
  readonly claim?: Claim | undefined;
  /** Identifies the user in a call's `data`, who alone can use its approval. The default is all of `data`. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- lets a user name the type of their own data
  readonly callerId?: ((data: any) => string | number) | undefined;
}

/** The tools of `Source` as the AI SDK's, for `InferUITools`. */
export type AISDKTools<Source> = ToolsByName<ToolTypes<Source>>;

type ToolsByName<Tools> = {
  // A name that providers refuse is replaced by one that no type can know.
  [
    Name in keyof Tools as Name extends `${string}${"." | "/" | ":" | " "}${string}` ? string : Name
  ]: string extends Name ? UntypedTool : TypedTool<Tools[Name]>;
};

type TypedTool<Types> = Types extends { input: infer Input; output: infer Output; data: infer Data }
  ? Tool<Input, AISDKToolOutput<Output>, (unknown extends Data ? AnyContext : Data) | undefined>
  : never;

/* eslint-disable @typescript-eslint/no-explicit-any -- code must compile without declarations, and an interface fit */
type UntypedTool = Tool<any, AISDKToolOutput<any>, AnyContext | undefined>;
type AnyContext = Record<string, any>;
/* eslint-enable @typescript-eslint/no-explicit-any */

/**
 * The tools of `source`, for the `tools` option of the AI SDK's `generateText`, `streamText` and agents.
 * Pass `repairToolCall` beside them, so that text which is not valid JSON is repaired or explained too.
 *
 * @example
 * await generateText({ model, tools: toAISDKTools(new Weather()), prompt });
 */
export function toAISDKTools<const Source extends ToolSource>(
  source: Source,
  options: AISDKOptions = {},
): AISDKTools<Source> {
  checkPeer("toAISDKTools", "ai");
  const { claim, callerId, ...policy } = options;
  for (const [key, value] of Object.entries({ claim, callerId }))
    if (value !== undefined && typeof value !== "function")
      throw new TypeError(`toAISDKTools: \`${key}\` must be a function.`);
  const tools = bridge(source, policy, "toAISDKTools").map((tool) => [tool.name, toTool(tool, options)]);
  return Object.fromEntries(tools) as AISDKTools<Source>;
}

function toTool(bridged: BridgedTool, options: AISDKOptions): UntypedTool {
  const { claim, callerId, onError } = options;
  const { name: toolName, description, parameters, mayPause } = bridged;
  const inputs = new ToolInputs(bridged);
  const check = new ApprovalCheck(bridged);
  const signals = new WeakMap<object, AbortSignal | undefined>();

  const callerOf = (context: unknown): string =>
    callerKeyOf(dataOf(options.data, context), { callerId, owner: "toAISDKTools", byIdentity: true });

  async function run(
    input: unknown,
    about: ToolExecutionOptions<unknown>,
    onProgress: (progress: Progress) => void,
  ): Promise<ToolResult> {
    const { toolCallId, messages, abortSignal: signal, context: data } = about;
    const call = { toolName, toolCallId, input };
    const request = approvedRequestIn(messages, toolCallId);
    let id: string | undefined;
    try {
      if (request) id = await useApproval(call, callerOf(data), request, claim);
      else await closeCall(call, callerOf(data));
    } catch (error) {
      return error instanceof ToolError
        ? ToolResult.failure(toolName, error)
        : failureFromError(toolName, error, { onError });
    }
    const precheck = check.precheckFor(messages, toolCallId, request !== undefined);
    const args = await inputs.argumentsFor(input, about);
    return bridged.call(args, { callId: toolCallId, signal, data, onProgress }, { id, precheck });
  }

  const tool: UntypedTool = {
    ...(bridged.isDynamic && { type: "dynamic" }),
    description,
    inputSchema: ai.jsonSchema(parameters, {
      validate: async (sent) => ({ success: true, value: await inputs.validate(sent) }),
    }),
    // Unless told otherwise, OpenAI's Responses API makes the model fill in every optional property.
    strict: false,
    onInputDelta: (about) => inputs.addText(about, about.inputTextDelta),
    async onInputAvailable({ input, toolCallId, messages, abortSignal, context }) {
      inputs.pin(input);
      // `needsApproval` is not given the signal.
      signals.set(messages, abortSignal);
      try {
        await openCall({ toolName, toolCallId, input }, callerOf(context));
      } catch {
        // The call itself reports that its caller is not known.
      }
    },
    async needsApproval(input, about) {
      const { toolCallId: callId, messages, context: data } = about;
      if (approvedRequestIn(messages, callId)) return true;
      const run = { callId, data, signal: signals.get(messages) };
      return mayPause && check.isPending(messages, await inputs.argumentsFor(input, about), run);
    },
    execute: (input, about) => liveOutput((onProgress) => run(input, about, onProgress).then(toOutput)),
    toModelOutput: ({ output }) => toModelOutput(output),
  };
  return markBridged(tool, { enumerable: true });
}
