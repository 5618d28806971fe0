import { type BaseMessage, type ContentBlock, HumanMessage, ToolMessage } from "@langchain/core/messages";

/**
 * For a request to a model: moves the images and documents in tool messages to a user message after them. Only
 * LangChain's Anthropic package takes them in a tool message. Its OpenAI and Google packages send base64 as text, or
 * a block that the API refuses. `isOurs` limits this to some tools, by name.
 */
export function moveToolMedia(
  messages: readonly BaseMessage[],
  isOurs: (name: string | undefined) => boolean = () => true,
): BaseMessage[] {
  const moved: BaseMessage[] = [];
  let files: ContentBlock.Standard[] = [];
  messages.forEach((message, index) => {
    if (ToolMessage.isInstance(message) && Array.isArray(message.content) && isOurs(message.name)) {
      const { id, name, tool_call_id, status, artifact, content } = message;
      const texts = content.filter(({ type }) => type === "text").map(({ text }) => String(text));
      moved.push(new ToolMessage({ id, name, tool_call_id, status, artifact, content: texts.join("\n") }));
      const media = content.filter(({ type }) => type !== "text").map(withFileName);
      const text = `The tool ${name} returned this for call ${tool_call_id}. It is not from the user.`;
      if (media.length > 0) files.push({ type: "text", text }, ...media);
    } else moved.push(message);
    if (files.length === 0 || ToolMessage.isInstance(messages[index + 1])) return;
    // The provider packages convert standard blocks only if they are given as `contentBlocks`.
    moved.push(new HumanMessage({ contentBlocks: files }));
    files = [];
  });
  return moved;
}

/** OpenAI refuses a file's data without a name. */
function withFileName(block: ContentBlock): ContentBlock.Standard {
  const named = block.type === "file" ? { metadata: { filename: "document.pdf" }, ...block } : block;
  return named as ContentBlock.Standard;
}
