import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/server";
import { isObject, type JsonSchema } from "../../json/json.js";
import type { Content } from "../../call/content.js";
import type { Policy } from "../../call/policy.js";
import type { ToolResult } from "../../call/tool-result.js";
import { documentText } from "../../dialects/document-text.js";
import { outputMismatch } from "../output-schema.js";

function toBlock(content: Content): ContentBlock {
  const { type, data, mimeType, name = "document" } = content;
  if (type !== "document") return { type, data, mimeType };
  const uri = content.uri ?? `attachment:///${encodeURIComponent(name)}`;
  // Clients show their model `text`, and seldom a `blob`.
  const text = documentText(content, { exact: true });
  return {
    type: "resource",
    resource: text === undefined ? { uri, mimeType, blob: data } : { uri, mimeType, text },
  };
}

/** A result as MCP carries it. For an older client, the SDK then wraps structured content that is no object. */
export function toCallResult(
  result: ToolResult,
  output: JsonSchema | undefined,
  policy: Policy,
): CallToolResult {
  if (!result.ok) return { content: [{ type: "text", text: result.text }], isError: true };
  const { text, json } = result;
  const media = (result.content ?? []).map(toBlock);
  const mismatch = output && outputMismatch(result, output, policy);
  // A client throws the whole answer away unless it fits the output schema or is marked as an error.
  if (mismatch) return { content: [{ type: "text", text: mismatch.text }, ...media], isError: true };
  const content: ContentBlock[] = [{ type: "text", text }, ...media];
  // With no schema to demand it, it is sent only if it shows no more than the text, which may be cut or reworded.
  const structured = output !== undefined || (isObject(json) && JSON.stringify(json) === text);
  return structured ? { content, structuredContent: json } : { content };
}
