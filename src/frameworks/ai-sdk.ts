// A namespace, so that a version which lacks an export gets the error of `checkPeer`, and not a SyntaxError.
import * as ai from "ai";
import type { ModelMessage, Tool, ToolCallRepairFunction, ToolResultPart, ToolSet } from "ai";
import { cached } from "../json/cached.js";
import { equalJson, type Json } from "../json/json.js";
import type { Content } from "../call/content.js";
import type { ToolSource } from "../toolbox/to-tool-box.js";
import { ToolError } from "../call/tool-error.js";
import { strictJson } from "../dialects/strict-json.js";
import { ApprovalCheck } from "./approval-check.js";
import { checkPeer } from "../peers/check-peer.js";
import { bridge, isBridged, markBridged, type BridgedTool, type FrameworkOptions } from "./bridge.js";
import { wrapText } from "./unparsed-text.js";

export { aiSdkModel, type AISDKModelSettings } from "../providers/ai-sdk/model.js";
export type { FrameworkOptions };

/** A tool's `output` in the AI SDK's steps and UI messages. The model gets `text` and `content`. */
export interface AISDKToolOutput {
  readonly text: string;
  /** The JSON form of what the tool returned. */
  readonly json?: Json;
  readonly content?: readonly Content[];
}

/** `streamed` shows what parsing hides, such as a key given twice, but counts only if the input is unedited. */
function argumentsOf(input: unknown, streamed: string | undefined): unknown {
  if (streamed !== undefined && input !== undefined && equalJson(strictJson(streamed), input))
    return streamed;
  // The SDK has parsed once already, and the dispatcher would take a string for the model's own text.
  return typeof input === "string" ? JSON.stringify(input) : input;
}

/** The SDK sends `String(error)` to the model and records the error in telemetry, so the cause stays behind. */
function errorFor(text: string, { kind, issues }: ToolError): ToolError {
  return Object.defineProperty(new ToolError(kind, text, { issues }), "toString", { value: () => text });
}

function toModelOutput({ text, content = [] }: AISDKToolOutput): ToolResultPart["output"] {
  if (content.length === 0) return { type: "text", value: text };
  // ai 6 makes providers of specification v3. It drops the `file` part of ai 7, which deprecates the older parts.
  const isAI6 = String(ai.customProvider({}).specificationVersion) === "v3";
  const files = content.map(({ type, data, mimeType, name }) => ({
    mediaType: mimeType,
    ...(name !== undefined && { filename: name }),
    ...(isAI6
      ? { type: type === "image" ? ("image-data" as const) : ("file-data" as const), data }
      : { type: "file" as const, data: { type: "data" as const, data } }),
  }));
  return { type: "content", value: [{ type: "text", text }, ...files] };
}

/** Whether the messages end with a person's approval of this call. */
function isApprovedIn(messages: readonly ModelMessage[], toolCallId: string): boolean {
  const last = messages.at(-1);
  if (last?.role !== "tool") return false;
  const request = messages
    .flatMap((message) =>
      message.role === "assistant" && Array.isArray(message.content) ? message.content : [],
    )
    .filter((part) => part.type === "tool-approval-request")
    .findLast((part) => part.toolCallId === toolCallId);
  return (
    last.content.some(
      (part) =>
        part.type === "tool-approval-response" && part.approvalId === request?.approvalId && part.approved,
    ) && !last.content.some((part) => part.type === "tool-result" && part.toolCallId === toolCallId)
  );
}

function toTool(bridged: BridgedTool): Tool<unknown, AISDKToolOutput> {
  const { description, parameters, call, mayPause } = bridged;
  const check = new ApprovalCheck(bridged);
  const signals = new WeakMap<object, AbortSignal | undefined>();
  // By a step's messages, so that the text of calls that never run is dropped with them.
  const streamed = new WeakMap<object, Map<string, string>>();
  const tool: Tool<unknown, AISDKToolOutput> = {
    type: "dynamic",
    description,
    // With no `validate`, the SDK leaves the checking to the dispatcher.
    inputSchema: ai.jsonSchema(parameters),
    // Unless told otherwise, OpenAI's Responses API makes the model fill in every optional property.
    strict: false,
    onInputDelta({ inputTextDelta, toolCallId, messages }) {
      const texts = cached(streamed, messages, () => new Map<string, string>());
      texts.set(toolCallId, (texts.get(toolCallId) ?? "") + inputTextDelta);
    },
    // `needsApproval` is not given the signal.
    onInputAvailable: ({ messages, abortSignal }) => void signals.set(messages, abortSignal),
    needsApproval: (input, { toolCallId: callId, messages }) =>
      mayPause &&
      (isApprovedIn(messages, callId) ||
        check.isPending(messages, argumentsOf(input, streamed.get(messages)?.get(callId)), {
          callId,
          signal: signals.get(messages),
        })),
    async execute(input, { toolCallId, abortSignal, messages }) {
      const args = argumentsOf(input, streamed.get(messages)?.get(toolCallId));
      const options = { callId: toolCallId, signal: abortSignal };
      const result = await call(
        args,
        mayPause ? check.optionsFor(messages, options, isApprovedIn(messages, toolCallId)) : options,
      );
      if (!result.ok) throw errorFor(result.text, result.error);
      const { text, json, content } = result;
      return { text, ...(json !== undefined && { json }), ...(content && { content }) };
    },
    toModelOutput: ({ output }) => toModelOutput(output),
  };
  return markBridged(tool, { enumerable: true });
}

/**
 * The tools of `source`, for the `tools` option of the AI SDK's `generateText`, `streamText` and agents.
 * Pass `repairToolCall` beside them, so that text which is not valid JSON is repaired or explained too.
 */
export function toAISDKTools(
  source: ToolSource,
  options: FrameworkOptions = {},
): Record<string, Tool<unknown, AISDKToolOutput>> {
  checkPeer("toAISDKTools", "ai");
  return Object.fromEntries(bridge(source, options, "toAISDKTools").map((tool) => [tool.name, toTool(tool)]));
}

/**
 * For the AI SDK's option of the same name. The SDK answers text that is not valid JSON itself; this hands it on
 * to the tools of `toAISDKTools`. For any other tool or error it gives `null`, so your own repair can follow it.
 */
export const repairToolCall: ToolCallRepairFunction<ToolSet> = async ({ toolCall, tools, error }) => {
  if (!ai.InvalidToolInputError.isInstance(error) || !isBridged(tools[toolCall.toolName])) return null;
  return { ...toolCall, input: JSON.stringify(wrapText(toolCall.input)) };
};
