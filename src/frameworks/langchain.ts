import { ToolMessage, type ContentBlock } from "@langchain/core/messages";
import { tool, type DynamicStructuredTool, type ToolRunnableConfig } from "@langchain/core/tools";
import { isObject } from "../json/json.js";
import type { Content } from "../output/content.js";
import type { ToolSource } from "../toolbox/to-tool-box.js";
import type { ToolResult } from "../call/tool-result.js";
import { checkPeer } from "../peers/check-peer.js";
import { bridge, markBridged, type BridgedTool, type CallExtras, type FrameworkOptions } from "./bridge.js";
import { argumentsAsSent, callsInTurnOf } from "./langchain-arguments.js";
import { interruptWhilePending } from "./langchain-pause.js";

export { moveToolMedia } from "./langchain-media.js";
export { repairMiddleware } from "./langchain-middleware.js";
export type { FrameworkOptions };

function toBlock({ type, data, mimeType, name }: Content): ContentBlock.Multimodal.Standard {
  const metadata = name !== undefined && { metadata: { filename: name } };
  return { type: type === "document" ? "file" : type, data, mimeType, ...metadata };
}

function toMessage(result: ToolResult, name: string, id: string): ToolMessage {
  const { text } = result;
  if (!result.ok) return new ToolMessage({ name, tool_call_id: id, status: "error", content: text });
  const content = result.content?.length ? [{ type: "text", text }, ...result.content.map(toBlock)] : text;
  return new ToolMessage({ name, tool_call_id: id, status: "success", content, artifact: result.json });
}

/** LangChain validates against `schema` in `call`, and has no switch. So `call` alone sees one that allows all. */
function withoutValidation(checked: DynamicStructuredTool): DynamicStructuredTool {
  const { call } = checked;
  return Object.defineProperty(checked, "call", {
    configurable: true,
    writable: true,
    value(this: object, ...args: unknown[]): unknown {
      return Reflect.apply(call, Object.create(this, { schema: { value: true } }), args);
    },
  });
}

/** LangGraph's `interrupt()` throws one of these to pause the run, so it must not end as a failed call. */
function isPause(thrown: unknown): boolean {
  return isObject(thrown) && thrown.is_bubble_up === true;
}

async function callOrPause(
  { call }: BridgedTool,
  args: unknown,
  config: ToolRunnableConfig,
  { approve }: FrameworkOptions,
  more: CallExtras,
): Promise<ToolResult> {
  let pause: unknown;
  const result = await call(
    args,
    {
      callId: config.toolCall?.id,
      signal: config.signal,
      data: config.context,
      // Caught here, the pause is not reported to `onError` as a fault.
      approve:
        approve &&
        (async (request) => {
          try {
            return await approve(request);
          } catch (thrown) {
            if (!isPause(thrown)) throw thrown;
            pause = thrown;
            return false;
          }
        }),
    },
    more,
  );
  const cause = pause ?? (result.ok ? undefined : result.error.cause);
  if (isPause(cause)) throw cause;
  return result;
}

function toTool(bridged: BridgedTool, options: FrameworkOptions): DynamicStructuredTool {
  const { name, description, parameters } = bridged;
  async function run(input: unknown, config: ToolRunnableConfig & { state?: unknown }): Promise<unknown> {
    const id = config.toolCall?.id;
    const state = config.state ?? config.configurable;
    const args = argumentsAsSent(input, id, state);
    // A task's namespace holds its id, which is unique, and the same when LangGraph runs the task again.
    const task: unknown = config.metadata?.langgraph_checkpoint_ns;
    const uniqueId = typeof task === "string" && id ? `${task}:${id}` : undefined;
    const call = (more: CallExtras): Promise<ToolResult> =>
      callOrPause(bridged, args, config, options, { ...more, id: uniqueId });
    const result = await interruptWhilePending(call, config, callsInTurnOf(id, state));
    return id ? toMessage(result, name, id) : result.text;
  }
  return markBridged(withoutValidation(tool(run, { name, description, schema: parameters })));
}

/**
 * The tools of `source`, for LangChain's `createAgent` and `bindTools`, and LangGraph's `ToolNode`. Tools
 * get the run's `context` as their `context.data`. Give `createAgent` the
 * `repairMiddleware` too, so that text which is not valid JSON is repaired or explained.
 */
export function toLangChainTools(
  source: ToolSource,
  options: FrameworkOptions = {},
): DynamicStructuredTool[] {
  checkPeer("toLangChainTools", "@langchain/core");
  return bridge(source, options, "toLangChainTools").map((bridged) => toTool(bridged, options));
}
