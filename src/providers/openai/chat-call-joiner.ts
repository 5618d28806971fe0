import type OpenAI from "openai";
import type { PlannedTool } from "../../dialects/plan-tools.js";
import { ArgumentPieces, isPlaceholder, pieceText } from "../argument-pieces.js";
import { takesArguments } from "../read-calls.js";
import type { ChatCall } from "./chat-reply.js";

type CallDelta = Partial<OpenAI.ChatCompletionChunk.Choice.Delta.ToolCall>;

interface PartialCall {
  id: string;
  name: string;
  readonly index: number | undefined;
  readonly args: ArgumentPieces;
  /** The server's own fields, such as a signature. */
  readonly extras: Record<string, unknown>;
  isGarbled?: boolean;
}

interface Piece {
  readonly id: string;
  readonly name: string;
  readonly index: number | undefined;
  readonly text: string;
}

/**
 * Joins the `tool_calls` deltas of one choice, by id first and by index second. Servers leave out ids and indexes,
 * give all calls the same ones, or change them in the middle of a call.
 */
export class ChatCallJoiner {
  readonly #calls: PartialCall[] = [];
  readonly #tools: readonly PlannedTool[];

  constructor(tools: readonly PlannedTool[]) {
    this.#tools = tools;
  }

  /** Adds a delta to the call that it belongs to. */
  add({ id, index, function: part, ...extras }: CallDelta): void {
    const place = { name: part?.name ?? "", index: index ?? undefined };
    // A server that gives ids gives one to each call, so the same name again without one is no new call.
    const before = this.#calls.findLast((call) => call.index === place.index);
    const impliedId = place.name && before?.name === place.name ? before.id : "";
    const piece = { ...place, id: id || impliedId, text: pieceText(part?.arguments) };
    const call = piece.name ? this.#findNamed(piece) : this.#findUnnamed(piece);
    const target = call ?? { id: "", name: "", index: piece.index, args: new ArgumentPieces(), extras: {} };
    if (!call) this.#calls.push(target);
    Object.assign(target.extras, Object.fromEntries(Object.entries(extras).filter(([, value]) => value)));
    target.id ||= piece.id;
    // A name may come in pieces, or whole with every piece of the arguments.
    if (piece.name !== target.name) target.name += piece.name;
    target.args.add(piece.text);
  }

  /** The calls, in the order of their indexes. */
  calls(): ChatCall[] {
    const isEcho = (call: PartialCall): boolean =>
      (call.args.isEmpty && !call.name) || this.#calls.some((other) => onlyRepeatsName(call, other));
    return this.#calls
      .filter((call) => !isEcho(call))
      .sort((a, b) => (a.index ?? 0) - (b.index ?? 0))
      .map(({ id, name, args, extras, isGarbled }) => ({
        ...extras,
        id,
        type: "function",
        function: { name, arguments: args.text() },
        isGarbled,
      }));
  }

  /** The latest call with the piece's id, or else at its index. */
  #latest({ id, index }: Piece): PartialCall | undefined {
    const withId = this.#calls.filter((call) => id && call.id === id);
    const among = withId.length > 0 ? withId : this.#calls;
    return among.findLast((call) => index === undefined || call.index === index) ?? withId.at(-1);
  }

  /** The call that a piece with a name continues, if it does not start one. */
  #findNamed(piece: Piece): PartialCall | undefined {
    const call = this.#latest(piece);
    if (!call) return undefined;
    const hasOtherId = Boolean(piece.id && call.id && piece.id !== call.id);
    if (piece.name !== call.name) {
      const isRestOfName =
        call.args.isEmpty && this.#tools.some(({ wireName }) => wireName.startsWith(call.name + piece.name));
      return !hasOtherId && (!call.name || isRestOfName) ? call : undefined;
    }
    const mayStart = /^\s*(\{|$)/.test(piece.text);
    if (hasOtherId || (piece.index ?? call.index) !== call.index) return mayStart ? undefined : call;
    if (!call.args.isWhole) return call;
    if (!isPlaceholder(call.args.text())) return undefined;
    if (piece.id) return call;
    // Without an id, the `{}` may be a call of its own or a placeholder for this one.
    if (!isPlaceholder(piece.text) && piece.text.trim()) call.isGarbled = true;
    return undefined;
  }

  /** The call that a piece without a name continues. Its index counts only if that call can take more text. */
  #findUnnamed(piece: Piece): PartialCall | undefined {
    const call = this.#latest(piece);
    if (call && piece.id === call.id && piece.id) return call;
    if (!piece.text.trim()) return piece.id && call?.id && !call.args.isOpen ? undefined : call;
    if (call?.args.isOpen && (piece.index !== undefined || isPlaceholder(piece.text))) return call;
    const hasNoParameters = (name: string) =>
      this.#tools.some((tool) => tool.wireName === name && !takesArguments(tool));
    const open = this.#calls.filter(({ name, args }) => args.isOpen && !hasNoParameters(name));
    const unfinished = open.filter(({ args }) => !args.isWhole);
    const candidates = unfinished.length > 0 ? unfinished : open;
    if (candidates.length > 1) for (const each of candidates) each.isGarbled = true;
    return candidates.at(-1) ?? (piece.id ? undefined : call);
  }
}

/** Whether `call` is no call of its own, but the name of `other` sent again without its arguments. */
function onlyRepeatsName(call: PartialCall, other: PartialCall): boolean {
  if (call.name !== other.name || other.args.isEmpty) return false;
  const isSameIndex = call.index === other.index;
  if (!call.id) return call.args.isEmpty && isSameIndex && isPlaceholder(other.args.text());
  return call.id === other.id && isSameIndex && isPlaceholder(call.args.text()) && !other.args.isOpen;
}
