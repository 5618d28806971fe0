import type { Repair } from "../issue.js";
import { DEFAULT_MAX_BYTES, DEFAULT_MAX_DEPTH, type ParseSettings } from "../parsed-arguments.js";
import { Refusal } from "../refusal.js";
import { copyInput } from "./copy-input.js";
import { parseText } from "./parse-text.js";
import type { Slip } from "./scanner.js";

/** A model's input as a JSON value of our own, not yet validated. */
export interface Input {
  readonly value: unknown;
  /** The text that it was parsed from, if it came as text. */
  readonly text?: string;
  /** The repairs that parsing took. */
  readonly repairs: readonly Repair[];
  /** Whether a whole number in it may not be the one that the model wrote. */
  readonly mayBeRounded?: boolean | undefined;
  /** Whether it holds a `bigint`, which only repair can turn into JSON. */
  readonly hasLongInteger?: boolean | undefined;
}

/** Parses text, or copies a value, within the limits. With `takesObject`, no input at all stands for `{}`. */
export function readInput(given: unknown, settings: ParseSettings, takesObject: boolean): Input | Refusal {
  const maxBytes = settings.limits?.maxBytes ?? DEFAULT_MAX_BYTES;
  const maxDepth = settings.limits?.maxDepth ?? DEFAULT_MAX_DEPTH;
  const mayRepair = settings.repair === true;
  const nullIsEmpty = mayRepair && takesObject;

  if (typeof given !== "string" || settings.isValue) {
    const isAbsent = given === undefined && takesObject && !settings.isValue;
    const copied = copyInput(isAbsent ? {} : given, maxBytes, maxDepth, settings.isExact);
    if (copied instanceof Refusal) return copied;
    if (copied.value === null && nullIsEmpty) return emptyArguments([]);
    return { value: copied.value, mayBeRounded: copied.mayBeRounded, repairs: [] };
  }

  const parsed = parseText(given, maxBytes, maxDepth);
  if (parsed instanceof Refusal) {
    if (!parsed.cutOff || given.trim() !== "") return parsed;
    if (nullIsEmpty) return emptyArguments([]);
    return new Refusal(`expected JSON${takesObject ? ", such as {}" : ""}; got empty text`);
  }
  const { value, slips, isRounded, hasLongInteger } = parsed;
  if (slips.length > 0 && !mayRepair) return new Refusal(`not valid JSON: it has ${slips.join(", ")}`);
  const repairs = slips.map(repairOf);
  if (value === null && nullIsEmpty) return emptyArguments(repairs);
  return { value, text: given, repairs, mayBeRounded: isRounded, hasLongInteger };
}

function emptyArguments(repairs: readonly Repair[]): Input {
  const repair: Repair = { kind: "empty-arguments", path: [], message: "read nothing as {}" };
  return { value: {}, repairs: [...repairs, repair] };
}

function repairOf(slip: Slip): Repair {
  const kind = slip === "a repeated object" ? "repeated-object" : "syntax";
  return { kind, path: [], message: `read past ${slip}` };
}
