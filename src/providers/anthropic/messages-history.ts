import type Anthropic from "@anthropic-ai/sdk";
import type { Message } from "../../agent/model.js";
import { isObject } from "../../json/json.js";
import type { ToolPlan } from "../../dialects/plan-tools.js";
import { dropStaleThinking } from "../context-hash.js";
import type { MediaOption } from "../media.js";
import { type NativeTurn, writeHistory } from "../write-history.js";
import { imageLimits } from "./image-limits.js";
import { ANTHROPIC_FORMAT } from "./messages-format.js";

type Entry = Anthropic.MessageParam;
type Block = Anthropic.ContentBlockParam;

const isThinking = ({ type }: { type: string }): boolean =>
  type === "thinking" || type === "redacted_thinking";
const blocksOf = ({ content }: Entry) => (typeof content === "string" ? [] : (content as Block[]));

function withoutThinking(entry: Entry): Entry[] {
  if (!blocksOf(entry).some(isThinking)) return [entry];
  const content = blocksOf(entry).filter((block) => !isThinking(block));
  return content.length > 0 ? [{ ...entry, content } as Entry] : [];
}

/** The API refuses a search result that names a tool which the request does not have. */
function dropMissingTools(entry: Entry, names: ReadonlySet<unknown>): void {
  for (const block of blocksOf(entry)) {
    if (block.type !== "tool_search_tool_result" || !("tool_references" in block.content)) continue;
    block.content.tool_references = block.content.tool_references.filter(({ tool_name }) =>
      names.has(tool_name),
    );
  }
}

interface Prefix extends MediaOption {
  readonly system: string | undefined;
  readonly tools: readonly Anthropic.ToolUnion[];
  /** False to send no thinking at all. */
  readonly keepsThinking: boolean;
}

/** The `messages` of a request, and the `context` for its reply. */
export async function writeMessages(
  messages: readonly Message[],
  plan: ToolPlan,
  { system, tools, media, keepsThinking }: Prefix,
): Promise<{ messages: Entry[]; context: string }> {
  const written = writeHistory(messages, { ...ANTHROPIC_FORMAT, media: imageLimits(messages) }, plan, media);
  const names = new Set(tools.map((tool) => "name" in tool && tool.name));
  for (const { entry } of written) dropMissingTools(entry, names);
  const history = keepsThinking ? written : written.map(({ entry }) => ({ entry, context: "stale" }));
  const { entries, context } = await dropStaleThinking([system, tools], history, withoutThinking);
  return { messages: entries, context };
}

/** Whether `error` is the API's refusal of a thinking block that was sent back. */
export function isStaleThinking(error: unknown): boolean {
  if (!isObject(error) || error.status !== 400) return false;
  const message = String(error.message);
  return (
    /thinking/i.test(message) && /signature|binding|bound|prefix|conversation|modified|changed/i.test(message)
  );
}

/** Whether the model is in the middle of a turn that has no thinking. The API refuses a thinking budget then. */
export function lacksThinking(messages: readonly Entry[]): boolean {
  const isPrompt = (entry: Entry) => entry.role === "user" && blocksOf(entry)[0]?.type !== "tool_result";
  const turn = messages.slice(messages.findLastIndex(isPrompt) + 1);
  return turn.length > 0 && !turn.some((entry) => blocksOf(entry).some(isThinking));
}

type ContainerSetting = Anthropic.MessageCreateParams["container"];

/** The `container` of a request: the one that hosted tools last ran in, unless it expired before the last prompt. */
export function containerOf(messages: readonly Message[], setting: ContainerSetting): ContainerSetting {
  const containers = messages.map((message) =>
    message.role === "assistant" ? (message.native as NativeTurn | undefined)?.container : undefined,
  );
  const at = containers.findLastIndex(Boolean);
  const container = containers[at];
  const isInUse = at > messages.findLastIndex(({ role }) => role === "user");
  if (!container || (!isInUse && Date.parse(container.expires_at) <= Date.now())) return setting;
  return isObject(setting) ? { ...setting, id: container.id } : container.id;
}
