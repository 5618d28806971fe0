import type { ContentBlock, PromptMessage } from "@modelcontextprotocol/server";
import { placeholderOf } from "../../../output/content.js";
import { isCut } from "../../../call/cut-result.js";
import type { ToolSuccess } from "../../../call/tool-result.js";
import { isObject } from "../../../json/json.js";
import { structureOf } from "../../json-or-text.js";
import { toBlock } from "../output/to-call-result.js";
import { RequestError } from "./request-error.js";

/**
 * What a prompt's method gave, as MCP's messages, which hold one block each. A text or a medium on its own is the
 * user's. Throws if it gave anything else.
 */
export function promptMessages(result: ToolSuccess): PromptMessage[] {
  const { name, text, value } = result;
  const json = structureOf(result);
  if (isCut(result))
    throw new RequestError("The prompt is over the server's limit, maxResultChars.", "server");
  const media = [...(result.content ?? [])];
  const malformed = (): never => {
    throw new TypeError(
      `The prompt \`${name}\` must return a text, or messages such as [{ role: "user", content: "…" }].`,
    );
  };
  // A medium is a placeholder in the JSON, and in `content` in the same order.
  function blockOf(part: unknown): ContentBlock {
    const said = isObject(part) && part.type === "text" ? part.text : part;
    if (typeof said !== "string") return malformed();
    const medium = media[0] && said === placeholderOf(media[0]) ? media.shift() : undefined;
    return medium ? toBlock(medium) : { type: "text", text: said };
  }

  if (json === undefined && value === undefined) malformed();
  const whole = json ?? (text === media.map(placeholderOf).join("\n") ? [] : text);
  const messages = [whole].flat().flatMap((item): PromptMessage[] => {
    const { role, text, content } = isObject(item) ? item : { role: "user", text: item, content: [] };
    if (role !== "user" && role !== "assistant") return malformed();
    const parts = [text ?? [], content ?? []].flat();
    return parts.length > 0 ? parts.map((part) => ({ role, content: blockOf(part) })) : malformed();
  });
  return [...messages, ...media.map((one) => ({ role: "user" as const, content: toBlock(one) }))];
}
