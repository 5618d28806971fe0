import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import { placeholderOf, type Content } from "../../output/content.js";
import { ToolResult } from "../../call/tool-result.js";
import { isShownInText } from "./shown-in-text.js";

/** The SDK accepts base64 with line breaks and without padding, but providers do not. */
function plainBase64(data: string): string {
  const bare = data.replace(/\s/g, "");
  return bare.padEnd(Math.ceil(bare.length / 4) * 4, "=");
}

/** A block as text for the model, or as media. */
export function readBlock(block: ContentBlock): string | Content {
  switch (block.type) {
    case "text":
      return block.text;
    case "image":
    case "audio":
      return { type: block.type, data: plainBase64(block.data), mimeType: block.mimeType };
    case "resource_link": {
      const { title = block.name, uri, mimeType, description } = block;
      return `Resource ${title}: ${uri}${mimeType ? ` (${mimeType})` : ""}${description ? `\n${description}` : ""}`;
    }
    case "resource": {
      const { resource } = block;
      if ("text" in resource) return `Resource ${resource.uri}:\n${resource.text}`;
      const { uri, blob, mimeType = "application/octet-stream" } = resource;
      const type = mimeType.startsWith("image/")
        ? "image"
        : mimeType.startsWith("audio/")
          ? "audio"
          : "document";
      return { type, data: plainBase64(blob), mimeType, uri };
    }
  }
}

/** Converts a server's result to a `ToolResult`. Its `value` is the structured content, or else the text. */
export function fromCallResult(
  name: string,
  result: CallToolResult,
  redact: (text: string) => string,
): ToolResult {
  const parts = result.content.map(readBlock);
  const texts = parts.filter((part) => typeof part === "string");
  const content = parts.filter((part) => typeof part !== "string");
  const { structuredContent } = result;
  // The model reads only the text, so structured content that says something else is added to it.
  if (structuredContent !== undefined && !isShownInText(structuredContent, texts))
    texts.push(JSON.stringify(structuredContent));
  const text = texts.filter(Boolean).join("\n") || content.map(placeholderOf).join("\n");
  if (result.isError) {
    // The server wrote this for the model, as a tool of ours does with an LLMError.
    return ToolResult.failure(name, redact(text) || "The tool failed, and gave no reason");
  }
  const value = structuredContent === undefined ? text : structuredContent;
  return ToolResult.success(name, value, { text, content });
}
