import { equalJson, isObject } from "../json/json.js";
import { strictJson } from "../json/strict-json.js";

const EMPTY_OBJECT = /^\s*\{\s*\}\s*$/;

/** Whether `text` is `{}`, which some servers send as a placeholder before or after a call's real arguments. */
export function isPlaceholder(text: string): boolean {
  return EMPTY_OBJECT.test(text);
}

/** The pieces in which a stream delivers the argument text of one call. */
export class ArgumentPieces {
  readonly #pieces: string[] = [];
  /** Whether each piece holds the one before, a leading placeholder aside. */
  #isCumulative = true;
  /** Where the text so far ends. Joining and parsing it after each piece would take quadratic time. */
  readonly #end = { depth: 0, inString: false, isEscaped: false };

  /** Adds a piece. Some servers send the parsed arguments in place of text. */
  add(piece: unknown): void {
    const text = pieceText(piece);
    if (!text || (this.isEmpty && !text.trim())) return;
    const before = this.#pieces.at(-1) ?? "";
    this.#isCumulative &&= text.startsWith(before) || (this.#pieces.length === 1 && isPlaceholder(before));
    this.#pieces.push(text);
    const end = this.#end;
    for (const char of text) {
      if (end.isEscaped) end.isEscaped = false;
      else if (char === '"') end.inString = !end.inString;
      else if (end.inString) end.isEscaped = char === "\\";
      else if (char === "{") end.depth++;
      else if (char === "}") end.depth--;
    }
  }

  /** True until the first piece that is not blank. */
  get isEmpty(): boolean {
    return this.#pieces.length === 0;
  }

  /** Whether the pieces so far make a whole JSON object. */
  get isWhole(): boolean {
    const mayBeWhole = this.#isCumulative || (this.#end.depth === 0 && !this.#end.inString);
    return mayBeWhole && isObject(strictJson(this.text()));
  }

  /** Whether more text is expected: nothing has come, or only a placeholder, or an unfinished object. */
  get isOpen(): boolean {
    return !this.isWhole || isPlaceholder(this.text());
  }

  /**
   * The argument text. Placeholders and repeats are removed only if the plain concatenation is not JSON. Text that
   * stays broken is returned as it is, for the dispatcher to refuse.
   */
  text(): string {
    const joined = this.#pieces.join("");
    if (strictJson(joined) !== undefined) return joined;
    // The placeholder may itself have come in pieces, or in one piece with what follows.
    const rest = joined.replace(/^\s*\{\s*\}\s*(?=\{)/, "");
    if (this.#pieces.length < 2 || strictJson(rest) !== undefined) return rest;
    const start = this.#pieces.findIndex((piece) => !isPlaceholder(piece));
    if (start < 0) return "{}";
    const pieces = this.#pieces.slice(start);
    const last = pieces.at(-1) ?? "";
    const earlier = pieces.slice(0, -1).join("");
    const whole = strictJson(earlier);
    if (whole !== undefined && (isPlaceholder(last) || equalJson(whole, strictJson(last)))) return earlier;
    return this.#isCumulative && strictJson(earlier + last) === undefined ? last : earlier + last;
  }
}

/** A piece of arguments as text. */
export function pieceText(piece: unknown): string {
  return typeof piece === "string"
    ? piece
    : piece === undefined || piece === null
      ? ""
      : JSON.stringify(piece);
}
