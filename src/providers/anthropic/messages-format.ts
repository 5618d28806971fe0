import type Anthropic from "@anthropic-ai/sdk";
import { copyJson } from "../../json/json.js";
import type { ToolPlan } from "../../dialects/plan-tools.js";
import type { Attachment, WEB_IMAGES } from "../media.js";
import { objectOf } from "../wire-calls.js";
import type { HistoryFormat, WireAnswer } from "../write-history.js";
import { imageLimits } from "./image-limits.js";

/** The `tools` of a Messages request. */
export function anthropicTools({ tools }: ToolPlan): Anthropic.Tool[] {
  return tools.map(({ wireName, definition: { description }, schema, strict }) => ({
    name: wireName,
    description,
    input_schema: copyJson(schema),
    ...(strict && { strict }),
  }));
}

function toBlock({
  type,
  data,
  mimeType,
  name,
}: Attachment): Anthropic.ImageBlockParam | Anthropic.DocumentBlockParam {
  if (type === "image") {
    return { type, source: { type: "base64", media_type: mimeType as (typeof WEB_IMAGES)[number], data } };
  }
  return {
    type,
    source: { type: "base64", media_type: "application/pdf", data },
    ...(name && { title: name }),
  };
}

/** The API refuses a text block that is blank. */
function textBlocks(text: string): Anthropic.TextBlockParam[] {
  return text.trim() ? [{ type: "text", text }] : [];
}

function toResult({ id, ok, text, files }: WireAnswer): Anthropic.ToolResultBlockParam {
  const result = { type: "tool_result", tool_use_id: id } as const;
  if (!ok) return { ...result, content: text.trim() ? text : "The call failed.", is_error: true };
  if (files.length > 0) return { ...result, content: [...textBlocks(text), ...files.map(toBlock)] };
  return text.trim() ? { ...result, content: text } : result;
}

/** The text of a turn. */
export function textOf(blocks: readonly Anthropic.ContentBlock[]): string {
  return blocks.map((block) => (block.type === "text" ? block.text : "")).join("");
}

/** The messages of the Messages API, which itself joins neighbours of one role. */
export const ANTHROPIC_FORMAT: HistoryFormat<Anthropic.MessageParam> = {
  name: "anthropic",
  media: imageLimits([]),
  user: (text, files) => [
    { role: "user", content: files.length > 0 ? [...files.map(toBlock), ...textBlocks(text)] : text },
  ],
  contents(turn) {
    const blocks = turn as unknown as Anthropic.ContentBlock[];
    const uses = blocks.filter((block) => block.type === "tool_use");
    return { text: textOf(blocks), calls: uses.map(({ id, name, input }) => ({ id, name, args: input })) };
  },
  native(turn) {
    const content = turn as unknown as Anthropic.ContentBlockParam[];
    return content.length > 0 ? [{ role: "assistant", content } as Anthropic.MessageParam] : [];
  },
  foreign(text, calls) {
    const uses = calls.map(({ id, name, text }) => ({
      type: "tool_use" as const,
      id,
      name,
      input: objectOf(text),
    }));
    return [{ role: "assistant", content: [...textBlocks(text), ...uses] }];
  },
  answers: (answers) => [{ role: "user", content: answers.map(toResult) }],
};
