import type OpenAI from "openai";
import { equalJson } from "../../json/json.js";
import { strictJson } from "../../json/strict-json.js";
import { ArgumentPieces, isPlaceholder, pieceText } from "../argument-pieces.js";
import { answerText } from "./responses-format.js";
import type { OutputItem } from "./responses-reply.js";

type CallItem = OpenAI.Responses.ResponseFunctionToolCall;

/** Where an event says that it belongs. */
interface Place {
  readonly item_id?: string | undefined;
  readonly output_index?: number | undefined;
}

interface Streamed {
  item: OutputItem;
  readonly index: number | undefined;
  readonly pieces: ArgumentPieces;
  /** The text of `response.function_call_arguments.done`. */
  wholeText?: string;
  isDone: boolean;
  isGarbled?: boolean;
}

const isCall = (item: OutputItem): item is CallItem => item.type === "function_call";
const saysNothing = (text: string): boolean => !text.trim() || isPlaceholder(text);

/** The first of the texts that is whole; failing that, an unfinished one, and last a `{}`. */
function bestArguments(...sources: unknown[]): string {
  const texts = sources.map(pieceText);
  const filled = texts.filter((text) => !saysNothing(text));
  return (
    filled.find((text) => strictJson(text) !== undefined) ?? filled[0] ?? texts.find(isPlaceholder) ?? ""
  );
}

/** Whether two items may be one, if a server gave it new ids in the final event. */
function looksAlike(one: OutputItem, other: OutputItem): boolean {
  if (!isCall(one) || !isCall(other)) return one.type === other.type;
  const [left = "", right = ""] = [one, other].map((call) => pieceText(call.arguments));
  const agree = saysNothing(left) || saysNothing(right) || equalJson(strictJson(left), strictJson(right));
  return one.name === other.name && agree;
}

const sameId = (one: OutputItem, other: OutputItem): boolean => Boolean(one.id) && one.id === other.id;
const sameCallId = (one: OutputItem, other: OutputItem): boolean =>
  isCall(one) && isCall(other) && Boolean(one.call_id) && one.call_id === other.call_id;

/** Joins the output items of a stream, by id first and by index second. Any event may lack what another one has. */
export class ResponsesItemJoiner {
  readonly #streamed: Streamed[] = [];

  /** Takes an item that was added, or is done. */
  addItem(given: OutputItem, index: number | undefined, isDone: boolean): void {
    // The `{}` of a call that has only started says nothing about its arguments.
    const isAnnounced = !isDone && isCall(given) && isPlaceholder(pieceText(given.arguments));
    const item = isAnnounced ? { ...given, arguments: "" } : given;
    const open = this.#streamed.filter((each) => !each.isDone && each.item.type === item.type);
    const known =
      open.find((each) => sameCallId(each.item, item) && (isDone || each.index === index)) ??
      (isDone
        ? (open.find((each) => sameId(each.item, item)) ?? open.find((each) => each.index === index))
        : undefined);
    const entry = known ?? { item, index, pieces: new ArgumentPieces(), isDone };
    if (!known) this.#streamed.push(entry);
    const args = isCall(item) && isCall(entry.item) && bestArguments(item.arguments, entry.item.arguments);
    const merged = { ...entry.item, status: undefined, ...item, ...(args && { arguments: args }) };
    Object.assign(entry, { item: merged, isDone });
  }

  /** Takes a piece of a call's arguments, or with `isWhole` all of them. */
  addArguments({ item_id, output_index }: Place, text: string, isWhole: boolean): void {
    const calls = this.#streamed.filter(({ item }) => isCall(item));
    const withId = calls.filter(
      ({ item }) => item_id && (item.id === item_id || (item as CallItem).call_id === item_id),
    );
    // A call that has no name yet is known only by its id, so it takes no other call's pieces.
    const open = calls.filter(({ item, isDone }) => !isDone && (item as CallItem).name);
    const placed =
      (withId.length > 0 ? withId : open).findLast(({ index }) => index === output_index) ?? withId.at(-1);
    if (!placed && open.length > 1) for (const each of open) each.isGarbled = true;
    const entry =
      placed ??
      open.at(-1) ??
      calls.findLast(({ index }) => index === output_index) ??
      this.#unannounced(item_id, output_index);
    if (isWhole) entry.wholeText = text;
    else entry.pieces.add(text);
  }

  /** Starts a call whose arguments come before its item. A later event gives its name. */
  #unannounced(id: string | undefined, index: number | undefined): Streamed {
    const item = { type: "function_call", id, call_id: "", name: "", arguments: "" } as const;
    const entry = { item, index, pieces: new ArgumentPieces(), isDone: false };
    this.#streamed.push(entry);
    return entry;
  }

  /** The items of the final event, completed with what was only streamed. */
  output(final: readonly OutputItem[]): OutputItem[] {
    const streamed = this.#streamed.filter(({ item, isDone }) => isDone || isCall(item)).map(toItem);
    const twins = new Map<OutputItem, OutputItem>();
    const unmatched = new Set(final);
    const sameCall = (one: OutputItem, other: OutputItem) => sameCallId(one, other) && looksAlike(one, other);
    for (const matches of [sameCall, sameCallId, sameId, looksAlike]) {
      for (const item of streamed.filter((each) => !twins.has(each))) {
        const twin = [...unmatched].find((each) => each.type === item.type && matches(item, each));
        if (twin && unmatched.delete(twin)) twins.set(item, twin);
      }
    }
    const output = [...final];
    let at = 0;
    for (const item of streamed) {
      const twin = twins.get(item);
      if (twin) at = output.indexOf(twin);
      output.splice(at++, twin ? 1 : 0, twin ? complete(twin, item) : item);
    }
    return output;
  }
}

function toItem({ item, pieces, wholeText, isDone, isGarbled }: Streamed): OutputItem {
  if (!isCall(item)) return item;
  const stated = bestArguments(isDone ? item.arguments : "", wholeText);
  // Pieces that may be another call's do not matter if the whole text came too.
  if (isGarbled && saysNothing(stated)) return { ...item, isGarbled };
  return { ...item, arguments: bestArguments(stated, pieces.text(), item.arguments) };
}

/** An item of the final event, with the arguments or text that only its streamed twin has. */
function complete(final: OutputItem, streamed: OutputItem): OutputItem {
  if (isCall(final) && isCall(streamed)) {
    const isGarbled = (streamed as OutputItem).isGarbled && saysNothing(pieceText(final.arguments));
    return {
      ...streamed,
      status: undefined,
      ...final,
      arguments: bestArguments(final.arguments, streamed.arguments),
      isGarbled,
    };
  }
  return final.type === "message" && !answerText([final]) && answerText([streamed]) ? streamed : final;
}
