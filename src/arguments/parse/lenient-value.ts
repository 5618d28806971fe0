import { exactNumber, NUMBER, wasRounded } from "../../json/exact-number.js";
import type { Path } from "../issue.js";
import { equalJson, setOwn } from "../../json/json.js";
import { shorten } from "../../json/shorten.js";
import { Refusal } from "../refusal.js";
import { readString } from "./lenient-string.js";
import { tooDeep, tooManyContainers } from "./limits.js";
import { UNFINISHED_TOKEN, type Scanner } from "./scanner.js";

const NUMBER_HERE = /* @__PURE__ */ new RegExp(NUMBER.source, "y");
const WORD = /[\p{L}_$][\p{L}\p{N}_$-]*/uy;
const CONSTANTS = /* @__PURE__ */ new Map([
  ["true", true],
  ["false", false],
  ["null", null],
  ["True", true],
  ["False", false],
  ["None", null],
]);

/** The refusal of a number literal that a double cannot hold. */
export function inexactNumber(literal: string, path: Path): Refusal {
  return new Refusal(
    `the number ${shorten(literal, 40)} is too large to be held exactly; send it as a string if the schema takes one`,
    path,
  );
}

/** Reads values in JSON, or in the syntax of Python or JavaScript literals. It throws a `Refusal` for anything else. */
export class ValueParser {
  /** Whether an integer was rounded to a double that prints as the same digits. */
  isRounded = false;
  /** Whether an integer was read as a `bigint`. */
  hasLongInteger = false;
  /** The number of objects and arrays read so far. */
  containers = 0;
  private readonly path: (string | number)[] = [];

  constructor(
    private readonly scanner: Scanner,
    private readonly maxDepth: number,
    private readonly maxContainers: number,
  ) {}

  value(): unknown {
    const next = this.scanner.peek();
    if (next === "{") return this.object();
    if (next === "[") return this.array("]");
    if (next === "(") return this.array(")");
    return readString(this.scanner) ?? this.number() ?? this.constant();
  }

  private number(): number | bigint | undefined {
    const { scanner } = this;
    const literal = scanner.take(NUMBER_HERE);
    if (!literal) return undefined;
    const number = exactNumber(literal);
    if (number !== undefined) {
      this.isRounded ||= wasRounded(literal, number);
      return number;
    }
    if (this.path.length > 0 && (scanner.at === scanner.text.length || scanner.take(UNFINISHED_TOKEN)))
      scanner.fail("more digits");
    if (!/^-?\d{1,100}$/.test(literal)) throw inexactNumber(literal, this.path);
    this.hasLongInteger = true;
    return BigInt(literal);
  }

  private constant(): boolean | null {
    const { scanner } = this;
    const word = scanner.take(WORD) ?? "";
    const constant = CONSTANTS.get(word);
    if (constant === undefined) {
      scanner.at -= word.length;
      return scanner.fail("a JSON value");
    }
    if (word !== String(constant)) scanner.slips.add("a Python constant");
    return constant;
  }

  private object(): Record<string, unknown> {
    const { scanner } = this;
    const object: Record<string, unknown> = {};
    this.members("}", () => {
      const key = readString(scanner) ?? this.bareKey();
      if (scanner.peek() !== ":") scanner.fail('":"');
      scanner.at++;
      const value = this.member(key);
      if (Object.hasOwn(object, key) && !equalJson(object[key], value)) {
        throw new Refusal("given twice with different values; send it once", [...this.path, key]);
      }
      setOwn(object, key, value);
    });
    return object;
  }

  private bareKey(): string {
    this.scanner.slips.add("a bare key");
    return this.scanner.take(WORD) ?? this.scanner.fail("a property name");
  }

  private array(close: "]" | ")"): unknown[] {
    const { scanner } = this;
    const array: unknown[] = [];
    if (close === ")") scanner.slips.add("a Python tuple");
    this.members(close, () => {
      array.push(this.member(array.length));
      // `(250)` is no tuple: it may be 250, or an accountant's -250.
      if (close === ")" && array.length === 1 && scanner.peek() === ")")
        scanner.fail('"," in a tuple of one item');
    });
    // An array that grew by `push` keeps spare room, which for millions of short ones is most of the memory.
    return array.slice();
  }

  private member(key: string | number): unknown {
    this.path.push(key);
    const value = this.value();
    this.path.pop();
    return value;
  }

  private members(close: string, readMember: () => void): void {
    const { scanner } = this;
    if (this.path.length >= this.maxDepth) throw tooDeep(this.maxDepth);
    if (++this.containers > this.maxContainers) throw tooManyContainers(this.maxContainers);
    scanner.at++;
    while (scanner.peek() !== close) {
      readMember();
      if (scanner.peek() === close) break;
      if (scanner.peek() !== ",") scanner.fail(`"," or "${close}"`);
      scanner.at++;
      if (scanner.peek() === close && close !== ")") scanner.slips.add("a trailing comma");
    }
    scanner.at++;
  }
}
