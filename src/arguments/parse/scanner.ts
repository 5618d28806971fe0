import { quote } from "../../json/describe-value.js";
import { Refusal } from "../refusal.js";

/** A departure from JSON that has only one reading. */
export type Slip =
  | "a code fence"
  | "an end token"
  | "a trailing comma"
  | "single quotes"
  | "curly quotes"
  | "a bare key"
  | "a Python constant"
  | "a Python tuple"
  | "a raw line break or tab"
  | "a repeated object"
  | "an empty object before the arguments";

export const CLOSING_FENCE = /`{3,}/y;
export const END_TOKEN =
  /<[|｜][^<>\s]{1,40}[|｜]>|<\/[\w:-]{1,30}>|<(?:eos|end_of_turn)>|\[\/[A-Z_]{1,30}\]/y;
/** What can be left of a number, a constant or an escape when the text stops inside it. */
export const UNFINISHED_TOKEN =
  /(?:-|\.|[eE][+-]?|[tT](?:ru?)?|[fF](?:a(?:ls?)?)?|n(?:ul?)?|N(?:on?)?|\\(?:u[\da-fA-F]{0,3})?|`{1,2})$/y;

/** A position in a text, and the slips met so far. */
export class Scanner {
  at = 0;
  readonly slips = new Set<Slip>();

  constructor(readonly text: string) {}

  /** Skips white space, and gives the next character. */
  peek(): string | undefined {
    let char = this.text[this.at];
    while (char === " " || char === "\n" || char === "\t" || char === "\r") char = this.text[++this.at];
    return char;
  }

  /** Moves past a match of a sticky pattern, and gives it. */
  take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text)?.[0];
    if (match) this.at += match.length;
    return match;
  }

  /** Throws the refusal of a value that goes wrong here: it is either cut off or not JSON. */
  fail(expected: string): never {
    const { at } = this;
    if (
      at >= this.text.length ||
      this.take(CLOSING_FENCE) ||
      this.take(END_TOKEN) ||
      this.take(UNFINISHED_TOKEN)
    ) {
      throw new Refusal("the JSON text was cut off before its end; send it again, complete", [], true);
    }
    throw this.unexpected(expected);
  }

  /** The refusal of text that is not JSON here. */
  unexpected(expected: string): Refusal {
    const got = quote(this.text.slice(this.at, this.at + 12));
    return new Refusal(`not valid JSON: expected ${expected} at character ${this.at + 1}; got ${got}`);
  }
}
