import type { ModelRequest } from "../../agent/model.js";
import { throwDropped } from "../dropped-stream.js";
import type { GenerateResult, PartStream } from "./specification.js";

type Content = GenerateResult["content"][number];

/** Passes on the text and reasoning of a stream, and joins its parts into the result that `doGenerate` would give. */
export async function joinPartStream(
  stream: PartStream,
  { onText, onReasoning, signal }: ModelRequest,
): Promise<GenerateResult> {
  const content: Content[] = [];
  const open = new Map<string, Extract<Content, { type: "text" | "reasoning" }>>();
  /** The names of the calls that were announced and have not come, by id. */
  const announced = new Map<string, string>();
  let result: Partial<GenerateResult> = {};

  for await (const part of stream) {
    switch (part.type) {
      case "text-start":
      case "text-delta":
      case "text-end":
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end": {
        const type = part.type.startsWith("text") ? "text" : "reasoning";
        const known = part.type.endsWith("start") ? undefined : open.get(`${type} ${part.id}`);
        const block = known ?? ({ type, text: "" } as NonNullable<typeof known>);
        if (!known) content.push(block);
        open.set(`${type} ${part.id}`, block);
        // A signature comes as the metadata of a delta or of the end.
        for (const [provider, fields] of Object.entries(part.providerMetadata ?? {})) {
          const metadata = (block.providerMetadata ??= {});
          metadata[provider] = { ...metadata[provider], ...fields };
        }
        if (!("delta" in part) || !part.delta) break;
        block.text += part.delta;
        (type === "text" ? onText : onReasoning)?.(part.delta);
        break;
      }
      case "tool-input-start":
        if (!part.providerExecuted) announced.set(part.id, part.toolName);
        break;
      case "tool-call":
      case "tool-result":
      case "tool-approval-request":
      case "custom":
        if (part.type === "tool-call") announced.delete(part.toolCallId);
        content.push(part);
        break;
      case "stream-start":
        result.warnings = part.warnings;
        break;
      case "response-metadata":
        result.response = {
          id: part.id ?? result.response?.id,
          modelId: part.modelId ?? result.response?.modelId,
        };
        break;
      case "finish":
        result = { ...result, finishReason: part.finishReason, usage: part.usage };
        break;
      case "error":
        throw part.error;
    }
  }
  const { finishReason, usage, warnings = [] } = result;
  // Some providers make up a `finish` part when the connection ends.
  const isMadeUp =
    !finishReason?.raw && ["other", "interrupted", "error"].includes(finishReason?.unified ?? "");
  if (!finishReason || !usage || isMadeUp) throwDropped(signal);
  for (const [toolCallId, toolName] of announced)
    content.push({ type: "tool-call", toolCallId, toolName, input: "" });
  return { ...result, content, finishReason, usage, warnings };
}
