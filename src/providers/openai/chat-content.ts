// The fields of an assistant's message in Chat Completions, with those that other servers add.
import { isObject, setOwn } from "../../json/json.js";

type Fields = Record<string, unknown>;

/** Mistral sends `content` as a string or as a list of parts, and changes between the two within one stream. */
function partsOf(content: unknown): Fields[] {
  const parts: unknown[] = Array.isArray(content) ? content : [content];
  return parts
    .map((part) => (part && typeof part === "string" ? { type: "text", text: part } : part))
    .filter(isObject);
}

/** The text in a message's `content`. */
export function textOf(content: unknown): string {
  const isText = ({ type = "text" }: Fields): boolean => type === "text" || type === "output_text";
  return partsOf(content)
    .map((part) => (isText(part) && typeof part.text === "string" ? part.text : ""))
    .join("");
}

/** The reasoning in a message or a delta. Some servers send it twice, so only its first form counts. */
export function reasoningOf(message: object): string {
  const { reasoning_content, reasoning, reasoning_details, content } = message as Fields;
  const forms = [
    [reasoning_content],
    [reasoning],
    partsOf(reasoning_details).map(({ text, summary }) => text ?? summary),
    partsOf(content).map(({ thinking }) => thinking),
  ];
  return forms.map((pieces) => pieces.map(textOf).join("")).find(Boolean) ?? "";
}

/** Whether `piece` continues the part or reasoning detail `last`. A signature ends a block. */
function continues(last: Fields, piece: Fields): boolean {
  const isText = ["text", "thinking", "reasoning.text", "reasoning.summary"].includes(String(piece.type));
  const isEnded = Boolean(last.signature) && Boolean(piece.text || piece.thinking);
  return isText && last.type === piece.type && last.index === piece.index && !isEnded;
}

/** Adds streamed pieces to a list of parts. OpenRouter refuses `reasoning_details` that are still in pieces. */
function appendParts(parts: Fields[], pieces: Fields[]): Fields[] {
  for (const piece of pieces) {
    const last = parts.at(-1);
    if (!last || !continues(last, piece)) parts.push({ ...piece });
    else {
      for (const [key, value] of Object.entries(piece)) {
        if (["text", "summary", "thinking"].includes(key)) appendFields(last, { [key]: value });
        else if (value) setOwn(last, key, value);
      }
    }
  }
  return parts;
}

/** Adds the fields of a delta to a message. */
export function appendFields(message: Fields, delta: object): void {
  for (const [key, piece] of Object.entries(delta)) {
    const before = Object.hasOwn(message, key) ? message[key] : undefined;
    const isList = Array.isArray(before) || Array.isArray(piece);
    if (isList && ["content", "thinking", "reasoning_details"].includes(key)) {
      setOwn(message, key, appendParts(partsOf(before), partsOf(piece)));
    } else if (typeof before === "string" && typeof piece === "string") setOwn(message, key, before + piece);
    else if (Array.isArray(before) && Array.isArray(piece)) setOwn(message, key, [...before, ...piece]);
    else setOwn(message, key, piece ?? before ?? null);
  }
}
