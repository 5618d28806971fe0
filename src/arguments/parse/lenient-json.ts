// A parser of our own, because the libraries for loose JSON either complete text that was cut off or know too few
// of the slips, and none reports a repeated key or a rounded integer.
import { exactNumber, isOnlyNear, NUMBER } from "../../json/exact-number.js";
import { equalJson, isObject, setOwn } from "../../json/json.js";
import { tooDeep } from "./limits.js";
import { quote } from "../../json/describe-value.js";
import { shorten } from "../../json/shorten.js";
import { Refusal } from "../refusal.js";

/** A parsed text, and the ways in which it was not JSON. */
export interface Parsed {
  readonly value: unknown;
  readonly slips: readonly Slip[];
  /** Whether it holds a number that is fit to be a quantity, but is not exactly the integer that was written. */
  readonly isRounded?: boolean;
}

export type Slip =
  | "a code fence"
  | "an end token"
  | "a trailing comma"
  | "single quotes"
  | "a bare key"
  | "a Python constant"
  | "a raw line break or tab"
  | "a repeated object";

const NUMBER_HERE = /* @__PURE__ */ new RegExp(NUMBER.source, "y");
const WORD = /[\p{L}_$][\p{L}\p{N}_$-]*/uy;
const OPENING_FENCE = /`{3,}[a-z5]*/iy;
const CLOSING_FENCE = /`{3,}/y;
const END_TOKEN = /<[|｜][^<>\s]{1,40}[|｜]>|<\/[\w:-]{1,30}>|<(?:eos|end_of_turn)>|\[\/[A-Z_]{1,30}\]/y;
/** What can be left of a number, a constant or an escape when the text stops inside it. */
const STUMP =
  /(?:-|\.|[eE][+-]?|[tT](?:ru?)?|[fF](?:a(?:ls?)?)?|n(?:ul?)?|N(?:on?)?|\\(?:u[\da-fA-F]{0,3})?|`{1,2})$/y;
const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;
const CONSTANTS = /* @__PURE__ */ new Map([
  ["true", true],
  ["false", false],
  ["null", null],
  ["True", true],
  ["False", false],
  ["None", null],
]);

/** Parses JSON with the slips that have only one reading. */
export function parseLenient(text: string, maxDepth: number): Parsed | Refusal {
  try {
    return new Parser(text.trim(), maxDepth).document();
  } catch (thrown) {
    if (thrown instanceof Refusal) return thrown;
    throw thrown;
  }
}

class Parser {
  private at = 0;
  private isRounded = false;
  private readonly path: (string | number)[] = [];
  private readonly slips = new Set<Slip>();

  constructor(
    private readonly text: string,
    private readonly maxDepth: number,
  ) {}

  document(): Parsed {
    const value = this.block();
    while (this.peek() !== undefined) {
      if (this.take(END_TOKEN)) {
        this.slips.add("an end token");
        continue;
      }
      if (this.peek() !== "`") this.fail("the end of the text");
      this.repetition(value, this.block());
    }
    return { value, slips: [...this.slips], isRounded: this.isRounded };
  }

  /** One value with its repetitions, and the fence around them if there is one. */
  private block(): unknown {
    const fenced = this.take(OPENING_FENCE);
    const value = this.value();
    while (this.peek() === "{") this.repetition(value, this.value());
    if (fenced) {
      if (!this.take(CLOSING_FENCE)) this.fail("the end of the code fence");
      this.slips.add("a code fence");
    }
    return value;
  }

  private repetition(first: unknown, next: unknown): void {
    if (!isObject(first) || !equalJson(first, next)) {
      throw new Refusal(
        "got two different values in a row; send one object, and make a separate call for each",
      );
    }
    this.slips.add("a repeated object");
  }

  private value(): unknown {
    const next = this.peek();
    if (next === "{") return this.object();
    if (next === "[") return this.array();
    if (next === '"' || next === "'") return this.string(next);
    const literal = this.take(NUMBER_HERE);
    if (literal) {
      const number = exactNumber(literal) ?? this.inexact(literal);
      this.isRounded ||= isOnlyNear(literal, number);
      return number;
    }
    const word = this.take(WORD) ?? "";
    const constant = CONSTANTS.get(word);
    if (constant === undefined) {
      this.at -= word.length;
      this.fail("a JSON value");
    }
    if (word !== String(constant)) this.slips.add("a Python constant");
    return constant;
  }

  private object(): Record<string, unknown> {
    const object: Record<string, unknown> = {};
    this.members("}", () => {
      const key = this.key();
      if (this.peek() !== ":") this.fail('":"');
      this.at++;
      this.path.push(key);
      const value = this.value();
      if (Object.hasOwn(object, key) && !equalJson(object[key], value)) {
        throw new Refusal("given twice with different values; send it once", this.path);
      }
      this.path.pop();
      setOwn(object, key, value);
    });
    return object;
  }

  private array(): unknown[] {
    const array: unknown[] = [];
    this.members("]", () => {
      this.path.push(array.length);
      array.push(this.value());
      this.path.pop();
    });
    return array;
  }

  private members(close: string, member: () => void): void {
    if (this.path.length >= this.maxDepth) throw tooDeep(this.maxDepth);
    this.at++;
    while (this.peek() !== close) {
      member();
      if (this.peek() === close) break;
      if (this.peek() !== ",") this.fail(`"," or "${close}"`);
      this.at++;
      if (this.peek() === close) this.slips.add("a trailing comma");
    }
    this.at++;
  }

  private key(): string {
    const next = this.peek();
    if (next === '"' || next === "'") return this.string(next);
    this.slips.add("a bare key");
    return this.take(WORD) ?? this.fail("a property name");
  }

  private string(close: string): string {
    if (close === "'") this.slips.add("single quotes");
    const { text } = this;
    let result = "";
    let from = ++this.at;
    for (let char = text[this.at]; char !== close; char = text[this.at]) {
      if (char === "\\") {
        result += text.slice(from, this.at) + this.escape(close);
        from = this.at;
        continue;
      }
      if (char === undefined || char < " ") {
        if (char !== "\n" && char !== "\r" && char !== "\t")
          this.fail("an escape for this control character");
        this.slips.add("a raw line break or tab");
      }
      this.at++;
    }
    return result + text.slice(from, this.at++);
  }

  private escape(close: string): string {
    if (this.text[this.at + 1] === close) {
      this.at += 2;
      return close;
    }
    const escape = this.take(ESCAPE) ?? this.fail("a JSON escape (write a backslash as \\\\)");
    return JSON.parse(`"${escape}"`) as string;
  }

  /** The next character that is not white space. */
  private peek(): string | undefined {
    let char = this.text[this.at];
    while (char === " " || char === "\n" || char === "\t" || char === "\r") char = this.text[++this.at];
    return char;
  }

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text)?.[0];
    if (match) this.at += match.length;
    return match;
  }

  private inexact(literal: string): never {
    if (this.path.length > 0 && (this.at === this.text.length || this.take(STUMP))) this.fail("more digits");
    throw new Refusal(
      `the number ${shorten(literal, 40)} is too large to be held exactly; send it as a string if the schema takes one`,
      this.path,
    );
  }

  private fail(expected: string): never {
    const { at, text } = this;
    const closedEarly =
      expected !== "the end of the text" && (this.take(CLOSING_FENCE) ?? this.take(END_TOKEN));
    if (at >= text.length || closedEarly || this.take(STUMP)) {
      throw new Refusal("the JSON text was cut off before its end; send it again, complete", [], true);
    }
    throw new Refusal(
      `not valid JSON: expected ${expected} at character ${at + 1}; got ${quote(text.slice(at, at + 12))}`,
    );
  }
}
