import type { ToolResultPart } from "ai";
import { audio, document, image, type Content } from "../../output/content.js";
import { ToolResult } from "../../call/tool-result.js";

type ModelOutput = ToolResultPart["output"];
type Part = Extract<ModelOutput, { type: "content" }>["value"][number];

/** The result for what a tool's `toModelOutput` gave. That may hide parts of the returned value, so it takes its place. */
export function resultOfModelOutput(name: string, output: ModelOutput): ToolResult {
  switch (output.type) {
    case "text":
    case "json":
      return ToolResult.success(name, output.value);
    case "content": {
      const parts = output.value.map(readPart);
      const text = parts.filter((part) => typeof part === "string").join("\n");
      return ToolResult.success(name, text, { content: parts.filter((part) => typeof part !== "string") });
    }
    case "execution-denied":
      return ToolResult.failure(name, output.reason ?? "The call was denied.");
    default:
      return ToolResult.failure(
        name,
        typeof output.value === "string" ? output.value : JSON.stringify(output.value),
      );
  }
}

/** A part as text or media. A file that is only referred to is named. */
function readPart(part: Part): string | Content {
  if (part.type === "text") return part.text;
  const file = part.type === "file" ? part.data : part;
  if (file.type === "text") return file.text;
  if ("url" in file) return `[A file at ${String(file.url)}]`;
  if (!("data" in file) || !("mediaType" in part) || !part.mediaType)
    return `[A part of type ${part.type} is left out.]`;
  const [kind, subtype] = part.mediaType.split("/");
  const make = kind === "image" ? image : kind === "audio" ? audio : document;
  return make(file.data, subtype && subtype !== "*" ? part.mediaType : undefined);
}
