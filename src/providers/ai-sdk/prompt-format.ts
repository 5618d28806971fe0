import { type Attachment, WEB_IMAGES } from "../media.js";
import { objectOf } from "../wire-calls.js";
import type { HistoryFormat, WireAnswer } from "../write-history.js";
import type { AssistantPart, PromptMessage } from "./specification.js";

type Version = "v3" | "v4";

function userFile({ data, mimeType, name }: Attachment, version: Version) {
  return {
    type: "file",
    mediaType: mimeType,
    filename: name,
    data: version === "v3" ? data : { type: "data", data },
  };
}

function resultFile(file: Attachment, version: Version) {
  const part = userFile(file, version);
  return version === "v3" ? { ...part, type: file.type === "image" ? "image-data" : "file-data" } : part;
}

const textParts = (text: string) => (text ? [{ type: "text" as const, text }] : []);

function toResult({ id, name, ok, text, files }: WireAnswer, version: Version) {
  const output =
    files.length > 0
      ? { type: "content", value: [...textParts(text), ...files.map((file) => resultFile(file, version))] }
      : { type: ok ? "text" : "error-text", value: text };
  return { type: "tool-result", toolCallId: id, toolName: name, output };
}

/** The prompt of one provider's models. The casts are for v3, whose files do not fit the types of v4. */
export function promptFormat(provider: string, version: Version): HistoryFormat<PromptMessage> {
  return {
    // One provider's metadata means nothing to another.
    name: `ai-sdk:${provider}`,
    media: { imageTypes: WEB_IMAGES },
    user: (text, files) => [
      {
        role: "user",
        content: [...files.map((file) => userFile(file, version)), ...textParts(text)],
      } as PromptMessage,
    ],
    contents(turn) {
      const parts = turn as unknown as AssistantPart[];
      const calls = parts
        .filter((part) => part.type === "tool-call")
        .filter((part) => !part.providerExecuted);
      return {
        text: parts.map((part) => (part.type === "text" ? part.text : "")).join(""),
        calls: calls.map((call) => ({ id: call.toolCallId, name: call.toolName, args: call.input })),
      };
    },
    native(turn) {
      const content = turn as unknown as AssistantPart[];
      return content.length > 0 ? [{ role: "assistant", content }] : [];
    },
    foreign(text, calls) {
      const parts = calls.map((call): AssistantPart => ({
        type: "tool-call",
        toolCallId: call.id,
        toolName: call.name,
        input: objectOf(call.text),
      }));
      return [{ role: "assistant", content: [...textParts(text), ...parts] }];
    },
    answers: (answers) => [
      { role: "tool", content: answers.map((answer) => toResult(answer, version)) } as PromptMessage,
    ],
  };
}

/** A message without Claude's thinking, which is bound to its prefix. Other providers need their reasoning back. */
export function withoutClaudeThinking(message: PromptMessage): PromptMessage[] {
  if (message.role !== "assistant") return [message];
  const isBound = (part: AssistantPart): boolean =>
    part.type === "reasoning" &&
    Object.keys(part.providerOptions ?? {}).some((key) => /anthropic|bedrock/i.test(key));
  const content = message.content.filter((part) => !isBound(part));
  return content.length > 0 ? [{ ...message, content }] : [];
}
