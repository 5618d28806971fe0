import type { AssistantMessage, CallAnswer, Message } from "../agent/model.js";
import { copyJson, type Json } from "../json/json.js";
import { notFoundText } from "../arguments/feedback/not-found-text.js";
import type { ToolPlan } from "../dialects/plan-tools.js";
import { isLegalName, type NameRule, substituteName } from "../dialects/tool-names.js";
import type { Written } from "./context-hash.js";
import { type NativeContents, wasEdited } from "./edited-turn.js";
import {
  type Attachment,
  type MediaOption,
  type MediaRules,
  splitMedia,
  type SplitMessage,
} from "./media.js";
import { dropOldFiles } from "./request-size.js";
import { toWireCall, type WireCall } from "./wire-calls.js";

/** Call ids that every provider takes. */
const CALL_IDS: NameRule = { character: /[\w-]/, maxLength: 40 };

/** The answer to a call, under the id and name that the provider knows. */
export interface WireAnswer {
  readonly id: string;
  readonly name: string;
  readonly ok: boolean;
  readonly text: string;
  readonly files: readonly Attachment[];
}

/** How one API writes each part of a conversation, as entries of type `Entry`. */
export interface HistoryFormat<Entry> {
  /** The `format` of this API's native turns. Saved histories hold it, so it must never change. */
  readonly name: string;
  readonly media: MediaRules;
  /** A user message. `text` is empty only if there are files. */
  user(text: string, files: readonly Attachment[]): Entry[];
  /** The text and calls in a turn that this API sent. */
  contents(turn: Json): NativeContents;
  /** A turn that this API sent. */
  native(turn: Json): Entry[];
  /** A turn from elsewhere. It has text, calls or both. */
  foreign(text: string, calls: readonly WireCall[]): Entry[];
  /** The answers to the calls of `turn`, in their order. */
  answers(answers: readonly WireAnswer[], turn: readonly Entry[]): Entry[];
}

/** An answer's text. If that suggests other tools, it does so by the names that the model can call. */
function withWireNames({ ok, name, text }: CallAnswer, { definitions, names }: ToolPlan): string {
  const own = ok ? [] : definitions.map((definition) => definition.name);
  const isAffected = !own.includes(name) && own.some((each) => names.toWire(each) !== each);
  return isAffected && text === notFoundText(name, own) ? notFoundText(name, own.map(names.toWire)) : text;
}

/** Cutting a string can leave half of an emoji. Providers refuse that, and so every later request too. */
function wellFormed(text: string): string {
  return text.replace(/\p{Cs}/gu, "\uFFFD");
}

/** Anthropic and Gemini refuse an empty message, and a request that ends without one asks nothing. */
function userText(text: string, files: readonly Attachment[]): string {
  if (text.trim()) return wellFormed(text);
  return files.length > 0 ? "" : "(no text)";
}

/** A file in a new prompt that cannot be sent is an error, since the user can still replace it. */
function checkPrompt({ notices: [notice] }: SplitMessage, rules: MediaRules): void {
  if (!notice) return;
  const types = [...rules.imageTypes, "PDF"].join(", ");
  throw new TypeError(
    `The prompt has a file that cannot be sent. ${notice} This API takes ${types} and text.`,
  );
}

/** A conversation as an API takes it: its own turns as it sent them, and edited or foreign ones rebuilt. */
export function writeHistory<Entry>(
  messages: readonly Message[],
  format: HistoryFormat<Entry>,
  plan: ToolPlan,
  media?: MediaOption["media"],
): Written<Entry>[] {
  const isNative = (message: Message): message is AssistantMessage =>
    message.role === "assistant" &&
    message.native?.format === format.name &&
    !wasEdited(message, format.contents(message.native.turn), plan);
  const nativeTurns = new Set(messages.filter(isNative));
  const usedIds = new Set([...nativeTurns].flatMap(({ calls }) => calls.map(({ id }) => id)));
  const wireIds = new Map<string, string>();
  let turn: Entry[] = [];
  // One for each prompt and each answer, in the order in which they are written below.
  const splits = messages
    .flatMap<Pick<CallAnswer, "text" | "content">>((message) => {
      if (message.role !== "tool") return message.role === "user" ? message : [];
      return message.results.map((answer) => ({ ...answer, text: withWireNames(answer, plan) }));
    })
    .map((message) => splitMedia(message, format.media, media));
  dropOldFiles(splits, format.media.maxRequestLength ?? Infinity);
  let written = 0;
  const nextSplit = (): SplitMessage => splits[written++] as SplitMessage;

  /** Local servers use the same ids in each turn, and Anthropic wants them unique in the request. */
  function claimId(id: string): string {
    const wireId = isLegalName(id, CALL_IDS) && !usedIds.has(id) ? id : substituteName(id, CALL_IDS, usedIds);
    usedIds.add(wireId);
    wireIds.set(id, wireId);
    return wireId;
  }

  function toWireAnswer(answer: CallAnswer): WireAnswer {
    const { text, files } = nextSplit();
    const id = wireIds.get(answer.callId) ?? answer.callId;
    return { id, name: plan.names.toWire(answer.name), ok: answer.ok, text: wellFormed(text), files };
  }

  function write(message: Message): Entry[] {
    if (message.role === "user") {
      const prompt = nextSplit();
      if (message === messages.at(-1) && !media) checkPrompt(prompt, format.media);
      return format.user(userText(prompt.text, prompt.files), prompt.files);
    }
    if (message.role === "tool") {
      return message.results.length > 0 ? format.answers(message.results.map(toWireAnswer), turn) : [];
    }
    wireIds.clear();
    if (message.native && nativeTurns.has(message))
      return (turn = format.native(copyJson(message.native.turn)));
    const calls = message.calls.map((call) => ({ ...toWireCall(call, plan), id: claimId(call.id) }));
    const text = message.text.trim() ? wellFormed(message.text) : "";
    return (turn = text || calls.length > 0 ? format.foreign(text, calls) : []);
  }

  return messages.flatMap((message) => {
    const context = message.role === "assistant" ? message.native?.context : undefined;
    return write(message).map((entry) => ({ entry, context }));
  });
}

/** The entries of a history, without their contexts. */
export function entriesOf<Entry>(history: readonly Written<Entry>[]): Entry[] {
  return history.map(({ entry }) => entry);
}

/** `AssistantMessage.native`, with the container in which Anthropic ran the turn's hosted tools. */
export type NativeTurn = NonNullable<AssistantMessage["native"]> & {
  readonly container?: { readonly id: string; readonly expires_at: string } | undefined;
  /** What Anthropic's model was told before this turn, in place of a forced tool choice. */
  readonly demand?: string | undefined;
};

/** A turn as plain JSON, for `AssistantMessage.native`. */
export function nativeTurn(
  format: { readonly name: string },
  turn: unknown,
  more?: Partial<NativeTurn>,
): NativeTurn {
  return JSON.parse(JSON.stringify({ format: format.name, turn, ...more })) as NativeTurn;
}
