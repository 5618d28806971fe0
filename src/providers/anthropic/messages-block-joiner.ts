import type Anthropic from "@anthropic-ai/sdk";
import { ArgumentPieces, isPlaceholder, pieceText } from "../argument-pieces.js";
import { objectOf } from "../wire-calls.js";
import type { ReplyBlock } from "./messages-reply.js";

type Delta = Anthropic.RawContentBlockDelta | Anthropic.Beta.BetaCompactionContentBlockDelta;

interface Streamed {
  readonly index: number;
  readonly block: Anthropic.ContentBlock;
  readonly input: ArgumentPieces;
  /** Anthropic sends an empty delta even for a call without arguments, so none at all means that they were lost. */
  hasDelta?: boolean;
  isStopped?: boolean;
  isGarbled?: boolean;
}

function fits(delta: Delta, block: Anthropic.ContentBlock): boolean {
  if (delta.type === "input_json_delta") return block.type.endsWith("tool_use");
  if (delta.type === "citations_delta") return block.type === "text";
  return delta.type === "signature_delta" ? block.type === "thinking" : delta.type === `${block.type}_delta`;
}

function apply(delta: Delta, entry: Streamed): void {
  const { block } = entry;
  entry.hasDelta = true;
  if (delta.type === "input_json_delta") entry.input.add(delta.partial_json);
  // This delta holds the block's final fields, not pieces of them.
  if (delta.type === "compaction_delta") Object.assign(block, delta, { type: block.type });
  if (block.type === "text") {
    if (delta.type === "text_delta") block.text = (block.text ?? "") + delta.text;
    if (delta.type === "citations_delta") block.citations = [...(block.citations ?? []), delta.citation];
  } else if (block.type === "thinking") {
    if (delta.type === "thinking_delta") block.thinking = (block.thinking ?? "") + delta.thinking;
    if (delta.type === "signature_delta") block.signature = delta.signature;
  }
}

/** A call's arguments stay text, for the dispatcher to check: the SDK's own helper completes JSON that was cut off. */
function toBlock({ block, input, hasDelta, isGarbled }: Streamed): ReplyBlock {
  if (block.type !== "tool_use")
    return input.isEmpty ? block : ({ ...block, input: objectOf(input.text()) } as ReplyBlock);
  const startedEmpty = isPlaceholder(pieceText(block.input ?? {}));
  const text = input.text();
  if (text && (startedEmpty || !isPlaceholder(text))) return { ...block, input: text, isGarbled };
  return { ...block, input: startedEmpty ? (hasDelta ? {} : undefined) : block.input, isGarbled };
}

/** Joins the blocks of a stream, by id first and by index second. Gateways reuse indexes, or get them wrong. */
export class BlockJoiner {
  readonly #streamed: Streamed[] = [];
  /** Whether arguments came before any call that could take them. */
  hasStrayInput = false;

  /** Starts a block. A repeated start of a call that is still open continues that call. */
  start(index: number, block: Anthropic.ContentBlock): void {
    const isRepeat = ({ block: other, isStopped, input }: Streamed): boolean =>
      block.type === "tool_use" &&
      other.type === "tool_use" &&
      other.id === block.id &&
      !isStopped &&
      !input.isWhole;
    if (this.#streamed.some((entry) => entry.index === index && isRepeat(entry))) return;
    this.#streamed.push({ index, block: { ...block }, input: new ArgumentPieces() });
  }

  /** Adds a delta to the open block at `index`, or else to the open block that can take it. */
  add(index: number, delta: Delta): void {
    const fitting = this.#streamed.filter(({ block }) => fits(delta, block));
    const open = fitting.filter(({ isStopped }) => !isStopped);
    const placed = open.findLast((entry) => entry.index === index);
    const waiting = placed ? [] : open.filter(({ input }) => input.isOpen);
    if (waiting.length > 1) for (const entry of waiting) entry.isGarbled = true;
    const entry =
      placed ?? waiting.at(-1) ?? fitting.findLast((each) => each.index === index) ?? fitting.at(-1);
    if (entry) apply(delta, entry);
    else if (delta.type === "text_delta")
      this.start(index, { type: "text", text: delta.text, citations: null });
    else if (delta.type === "input_json_delta" && delta.partial_json) this.hasStrayInput = true;
  }

  /** Ends the block at `index`. */
  stop(index: number): void {
    const entry = this.#streamed.findLast((each) => each.index === index);
    if (entry) entry.isStopped = true;
  }

  /** The blocks, in the order in which they started. */
  blocks(): ReplyBlock[] {
    return this.#streamed.map((entry) =>
      toBlock(this.hasStrayInput && entry.input.isEmpty ? { ...entry, isGarbled: true } : entry),
    );
  }
}
