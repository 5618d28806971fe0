// A parser of our own, because the libraries for loose JSON either complete text that was cut off or know too few
// of the slips, and none reports a repeated key or a rounded integer. This file reads what surrounds the value.
import { equalJson, isObject } from "../../json/json.js";
import { Refusal } from "../refusal.js";
import { ValueParser } from "./lenient-value.js";
import { CLOSING_FENCE, END_TOKEN, Scanner, type Slip } from "./scanner.js";

/** A parsed text, and the ways in which it was not JSON. */
export interface ParsedText {
  readonly value: unknown;
  readonly slips: readonly Slip[];
  /** Whether it holds a number that will do as a quantity, but is not exactly the integer that was written. */
  readonly isRounded?: boolean;
  /** Whether it holds a `bigint`, for an integer that a double cannot hold. */
  readonly hasLongInteger?: boolean;
  /** The number of objects and arrays in it, if they were counted. */
  readonly containers?: number;
}

const OPENING_FENCE = /`{3,}[a-z5]*/iy;

/** Parses JSON with the slips that have only one reading. */
export function parseLenient(text: string, maxDepth: number, maxContainers: number): ParsedText | Refusal {
  const scanner = new Scanner(text.trim());
  const parser = new ValueParser(scanner, maxDepth, maxContainers);

  /** One value with the objects that follow it, and the code fence around them if there is one. */
  function block(): unknown {
    const isFenced = scanner.take(OPENING_FENCE);
    let value = parser.value();
    while (scanner.peek() === "{") value = oneOfTwo(value, parser.value());
    if (isFenced) {
      if (!scanner.take(CLOSING_FENCE)) scanner.fail("the end of the code fence");
      scanner.slips.add("a code fence");
    }
    return value;
  }

  function oneOfTwo(first: unknown, second: unknown): unknown {
    if (isObject(first) && equalJson(first, second)) scanner.slips.add("a repeated object");
    // Some servers start a streamed call with `{}`, and append the arguments to it.
    else if (equalJson(first, {}) && isObject(second))
      scanner.slips.add("an empty object before the arguments");
    else
      throw new Refusal(
        "got two different values in a row; send one object, and make a separate call for each",
      );
    return second;
  }

  try {
    let value = block();
    while (scanner.peek() !== undefined) {
      if (scanner.take(END_TOKEN)) scanner.slips.add("an end token");
      else if (scanner.peek() === "`") value = oneOfTwo(value, block());
      else scanner.fail("the end of the text");
    }
    const { isRounded, hasLongInteger, containers } = parser;
    return { value, slips: [...scanner.slips], isRounded, hasLongInteger, containers };
  } catch (thrown) {
    if (thrown instanceof Refusal) return thrown;
    throw thrown;
  }
}
