import {
  getCurrentSpan,
  getCurrentTrace,
  NoopTrace,
  tool,
  type FunctionTool,
  type ToolCallOutputContent,
} from "@openai/agents";
import { hashOf } from "../json/hash.js";
import type { Content } from "../output/content.js";
import type { ToolSource } from "../toolbox/to-tool-box.js";
import { ApprovalCheck } from "./approval-check.js";
import { checkPeer } from "../peers/check-peer.js";
import { bridge, INCOMPLETE, markBridged, type BridgedTool, type FrameworkOptions } from "./bridge.js";
import { parseIfWrapped } from "./unparsed-text.js";

export { repairingModel } from "./openai-agents-model.js";
export type { FrameworkOptions };

function toOutputItem({ type, data, mimeType, name }: Content): ToolCallOutputContent {
  if (type === "image") return { type: "image", image: `data:${mimeType};base64,${data}` };
  if (type === "audio") return { type: "text", text: `[${mimeType} audio cannot be sent to this model]` };
  // OpenAI refuses a file's data without a name.
  const filename = name ?? (mimeType === "application/pdf" ? "document.pdf" : "document");
  return { type: "file", file: { data, mediaType: mimeType, filename } };
}

/**
 * An id that is the same if one saved state is resumed twice. Some providers repeat their ids, and of what the state
 * holds only the trace's id is unique. Without tracing there is none, and the call gets a new id.
 */
function lastingId(placeInRun: readonly unknown[]): string | undefined {
  const trace = getCurrentTrace();
  return trace && trace.traceId !== new NoopTrace().traceId
    ? `${trace.traceId}:${hashOf(JSON.stringify(placeInRun))}`
    : undefined;
}

function toTool<Context>(bridged: BridgedTool): FunctionTool<Context> {
  const { name, description, parameters, call, mayPause } = bridged;
  const check = new ApprovalCheck(bridged);
  // The SDK's type wants `required` and `additionalProperties`, but without strict mode it passes any schema on.
  const schema = markBridged(parameters) as never;
  return {
    // `tool()` supplies the SDK's defaults, of which it recognises some by identity.
    ...tool<undefined, Context, unknown>({
      name,
      description,
      parameters: schema,
      strict: false,
      execute: () => "",
    }),
    // `tool()` turns `-` into `_`, which could make two names one.
    name,
    ...(mayPause && {
      needsApproval: (run, input, callId) =>
        check.isPending(run, parseIfWrapped(JSON.stringify(input)), { callId, data: run.context }),
    }),
    // It replaces `execute`, because it gets the model's own text.
    async invoke(run, text, details) {
      const callId = details?.toolCall?.callId;
      const args = details?.toolCall?.status === "incomplete" ? INCOMPLETE : parseIfWrapped(text);
      const options = { callId, signal: details?.signal, data: run?.context };
      const isApproved =
        mayPause && callId !== undefined && run?.isToolApproved({ toolName: name, callId }) === true;
      const id = isApproved
        ? lastingId([run.usage.requests, details?.toolCall?.id, callId, name, text])
        : undefined;
      const precheck = mayPause ? check.precheckFor(run, callId, isApproved) : undefined;
      const result = await call(args, options, { id, precheck });
      if (!result.ok) {
        // Results have no error flag here. The SDK marks its own tools' failures in the trace, in these words.
        const data = { tool_name: name, error: result.error.kind };
        getCurrentSpan()?.setError({ message: "Error running tool (non-fatal)", data });
      }
      if (!result.ok || !result.content?.length) return result.text;
      return [{ type: "text", text: result.text }, ...result.content.map(toOutputItem)];
    },
  };
}

/**
 * The tools of `source`, for the `tools` of an OpenAI Agents SDK `Agent`. Tools get the
 * run's `context` as their `context.data`.
 */
export function toOpenAIAgentsTools<Context = unknown>(
  source: ToolSource,
  options: FrameworkOptions = {},
): FunctionTool<Context>[] {
  checkPeer("toOpenAIAgentsTools", "@openai/agents");
  return bridge(source, options, "toOpenAIAgentsTools").map(toTool<Context>);
}
