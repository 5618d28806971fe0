import * as ai from "ai";
import type { ToolResultPart } from "ai";
import type { Content } from "../../output/content.js";
import type { Progress } from "../../call/policy.js";
import { ToolError } from "../../call/tool-error.js";
import type { ToolResult } from "../../call/tool-result.js";
import { isObject, type Json } from "../../json/json.js";

/** A tool's `output` in the AI SDK's steps and UI messages. The model gets `text` and `content`. */
export interface AISDKToolOutput<Output = Json> {
  readonly text: string;
  /** The JSON form of what the tool returned. While a generator runs, its items so far. */
  readonly json?: Output;
  readonly content?: readonly Content[];
  /** Set only while the tool runs. */
  readonly progress?: Omit<Progress, "item">;
}

/** The output for a result. Throws for a failure, as the SDK expects. */
export function toOutput(result: ToolResult): AISDKToolOutput {
  if (!result.ok) throw errorFor(result.text, result.error);
  const { text, json, content } = result;
  return { text, ...(json !== undefined && { json }), ...(content && { content }) };
}

/** The SDK sends `String(error)` to the model and records the error in telemetry, so the cause stays behind. */
function errorFor(text: string, { kind, issues }: ToolError): ToolError {
  return Object.defineProperty(new ToolError(kind, text, { issues }), "toString", { value: () => text });
}

/** What the model reads of an output. A stored chat may hold one that another tool of the same name gave. */
export function toModelOutput(output: unknown): ToolResultPart["output"] {
  if (typeof output === "string") return { type: "text", value: output };
  if (!isOwnOutput(output)) return { type: "json", value: (output ?? null) as Json };
  const { text, content = [] } = output;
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

function isOwnOutput(output: unknown): output is AISDKToolOutput {
  if (!isObject(output)) return false;
  const { text, json: _, content, progress, ...others } = output;
  const isFile = (item: unknown): boolean =>
    isObject(item) && typeof item.data === "string" && typeof item.mimeType === "string";
  return (
    typeof text === "string" &&
    (content === undefined || (Array.isArray(content) && content.every(isFile))) &&
    (progress === undefined || (isObject(progress) && typeof progress.progress === "number")) &&
    Object.keys(others).length === 0
  );
}
