import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/server";
import { isObject } from "../../../json/json.js";
import type { Content } from "../../../output/content.js";
import type { Policy } from "../../../call/policy.js";
import type { ToolResult } from "../../../call/tool-result.js";
import { documentText } from "../../../dialects/document-text.js";
import { structuredContent, type OutputSchemas } from "./structured-content.js";

/** A medium as the body of a resource. Clients show their model `text`, and seldom a `blob`. */
export function textOrBlob(content: Content): { text: string } | { blob: string } {
  const text = documentText(content, { exact: true });
  return text === undefined ? { blob: content.data } : { text };
}

/** A medium as a block of a tool's result or a prompt. */
export function toBlock(content: Content): ContentBlock {
  const { type, data, mimeType, name = "document" } = content;
  if (type !== "document") return { type, data, mimeType };
  const uri = content.uri ?? `attachment:///${encodeURIComponent(name)}`;
  return { type: "resource", resource: { uri, mimeType, ...textOrBlob(content) } };
}

/** Converts a result to MCP. For a legacy client, the SDK then wraps structured content that is not an object. */
export function toCallResult(
  result: ToolResult,
  output: OutputSchemas | undefined,
  policy: Policy,
): CallToolResult {
  if (!result.ok) return { content: [{ type: "text", text: result.text }], isError: true };
  const { text, json } = result;
  const content: ContentBlock[] = [{ type: "text", text }, ...(result.content ?? []).map(toBlock)];
  const always = { content, ...(result.meta && { _meta: result.meta }) };
  if (output) return { ...always, structuredContent: structuredContent(result, output, policy) };
  // Without an output schema, it is sent only if it equals the text, which may have been cut or rewritten.
  return isObject(json) && JSON.stringify(json) === text ? { ...always, structuredContent: json } : always;
}
